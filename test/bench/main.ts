import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { startServers } from '../support/servers.ts';
import { measureCleanup, measureIngest, measureTakeover } from './measures.ts';
import { newRig } from './rig.ts';
import { measureTeardown } from './teardown.ts';

const { values } = parseArgs({
  options: { runs: { type: 'string', default: '3' }, only: { type: 'string', default: '' } },
});
const MEASURES = [measureTeardown, measureTakeover, measureCleanup, measureIngest].filter(({ name }) =>
  new RegExp(values.only, 'i').test(name),
);
const figures = new Map<string, number[]>();

for (let run = 1; run <= Number(values.runs); run += 1) {
  // New servers each time, so that no run lists the objects of the one before.
  const servers = await startServers();
  const home = mkdtempSync(join(tmpdir(), 'sexton-bench-'));
  try {
    for (const measure of MEASURES) {
      console.error(`Run ${run}: ${measure.name}`);
      const rig = await newRig(servers, home);
      for (const [name, value] of Object.entries(
        await measure({ ...rig, plane: servers.plane, home, run }).finally(rig.stop),
      )) {
        figures.set(name, [...(figures.get(name) ?? []), value]);
      }
    }
  } finally {
    await servers.stop();
    rmSync(home, { recursive: true });
  }
}

const round = (value) => Number(value.toPrecision(3)).toLocaleString('en-US');
console.log(
  `\nNode.js ${process.version}, ${availableParallelism()} cores shared with every server, ${values.runs} runs.\n`,
);
console.log('| Work | Median | Range |\n| --- | --- | --- |');
for (const [name, runs] of figures) {
  const sorted = runs.toSorted((a, b) => a - b);
  console.log(
    `| ${name} | ${round(sorted[sorted.length >> 1])} | ${round(sorted[0])} to ${round(sorted.at(-1))} |`,
  );
}
