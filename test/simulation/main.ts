import { parseArgs } from 'node:util';
import { importMutated } from '../support/bundle.ts';

const { values } = parseArgs({
  options: {
    from: { type: 'string', default: '0' },
    seeds: { type: 'string', default: '200' },
    step: { type: 'string', default: '1' },
    log: { type: 'boolean' },
  },
});
const [from, seeds, step] = [values.from, values.seeds, values.step].map(Number);
// A bundle runs faster than tsx's modules. Runs of different seeds do not share one, so they can start together.
const { simulate } = await importMutated('test/simulation/simulate.ts', `simulate-${from}`, []);
const totals = { records: 0, deletions: 0, writes: 0, etcdRestores: 0, failures: 0 };
const attempts = { cleanup: 0, generate: 0, teardown: 0, restore: 0, release: 0 };

for (let seed = from; seed < from + seeds * step; seed += step) {
  const { violations, records, deletedBySexton, writes, etcdRestores } = await simulate(seed);
  for (const { position, at, process, type, data } of values.log ? records : []) {
    console.log(position, at.slice(14, 23), process, type, JSON.stringify(data));
  }
  for (const { guarantee, atMs, message } of violations.slice(0, 3))
    console.log(`seed ${seed} at ${atMs} ms: ${guarantee}: ${message}`);
  totals.records += records.length;
  totals.deletions += deletedBySexton.size;
  totals.writes += writes;
  totals.etcdRestores += etcdRestores;
  for (const { type, data } of records) if (type === 'attempt') attempts[data.controller] += 1;
  totals.failures += Number(violations.length > 0);
}
console.log(
  `${seeds} seeds from ${from}: ${totals.records} records, ${totals.deletions} deletions, ${totals.writes} creates and patches, ${totals.etcdRestores} restores of etcd.`,
);
const counts = Object.entries(attempts).map(([controller, count]) => `${count} ${controller}`);
console.log(`Attempts: ${counts.join(', ')}.`);
console.log(
  totals.failures === 0
    ? 'No violation.'
    : `${totals.failures} failed. See one with: npm run simulate -- --from SEED --seeds 1 --log`,
);
process.exitCode = totals.failures === 0 ? 0 : 1;
