import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { startServers } from '../support/servers.ts';
import { costlyConditions } from './cel.ts';
import { churn } from './churn.ts';
import {
  defaultRates,
  latency,
  longWave,
  manyRules,
  manyTriggers,
  oneTrigger,
  secondWorker,
} from './cleanup.ts';
import { webConsole } from './console.ts';
import { pruning, questions, replay, startUp } from './long-log.ts';
import { longQuestions } from './long-questions.ts';
import { manyKinds } from './many-kinds.ts';
import { disk, footprint, idle, ingest, scale } from './recording.ts';
import { restore } from './restore.ts';
import { quantile } from './rig.ts';
import { scan } from './scan.ts';
import { takeover } from './takeover.ts';
import { teardown } from './teardown.ts';

const { values } = parseArgs({
  options: {
    runs: { type: 'string', default: '3' },
    only: { type: 'string', default: '' },
    /** A share of the real counts, for a quick look. */
    size: { type: 'string', default: '1' },
    /** For each Sexton process, as in --node=--cpu-prof --node=--cpu-prof-dir=DIR. */
    node: { type: 'string', multiple: true, default: [] },
  },
});
const MEASURES = [
  oneTrigger,
  manyTriggers,
  defaultRates,
  latency,
  secondWorker,
  longWave,
  manyRules,
  manyKinds,
  ingest,
  replay,
  pruning,
  questions,
  longQuestions,
  scale,
  footprint,
  disk,
  startUp,
  idle,
  churn,
  takeover,
  teardown,
  restore,
  scan,
  webConsole,
  costlyConditions,
];

const round = (value) => (value === undefined ? '' : Number(value.toPrecision(3)).toLocaleString('en-US'));

function toRow(runs) {
  const [{ work, unit, baseline, atLeast, atMost, under }] = runs;
  const figures = runs.map(({ sexton }) => sexton);
  const [median, theirs] = [quantile(figures), baseline && quantile(runs.map((run) => run.baseline))];
  const ratio = theirs && median / theirs;
  const [target, isMet] = atLeast
    ? [`at least ${atLeast}×`, ratio >= atLeast]
    : atMost
      ? [`at most ${atMost}×`, ratio <= atMost]
      : [under && `under ${under}`, median < under];
  const range = `${round(Math.min(...figures))} to ${round(Math.max(...figures))}`;
  return `| ${[work, `${round(median)} ${unit}`, range, round(theirs), ratio ? `${ratio.toFixed(2)}×` : '', target ? `${target}: ${isMet ? 'met' : '**missed**'}` : ''].join(' | ')} |`;
}

console.log(
  `Node.js ${process.version}, ${availableParallelism()} cores shared with every server, ${values.runs} runs, size ${values.size}.\n`,
);
console.log('| Work | Median | Range | Baseline | Ratio | Target |\n| --- | --- | --- | --- | --- | --- |');

const home = mkdtempSync(join(tmpdir(), 'sexton-bench-'));
const servers = await startServers();
const bench = {
  ...servers,
  home,
  sized: (count) => Math.ceil(count * Number(values.size)),
  nodeArgs: values.node,
};
try {
  for (const measure of MEASURES.filter(({ name }) => new RegExp(values.only, 'i').test(name))) {
    const runs = [];
    for (let run = 1; run <= Number(values.runs); run += 1) runs.push(await measure({ ...bench, run }));
    for (const index of runs[0].keys()) console.log(toRow(runs.map((figures) => figures[index])));
  }
} finally {
  await servers.stop();
  rmSync(home, { recursive: true });
}
