import { dirname } from 'node:path';
import { createVitest } from 'vitest/node';
import { FROM_DEBIAN, programsOf } from './support/programs.ts';
import { SUITES } from './support/suites.ts';

/** Fetches the programs that the tests need, and runs the tests. Arguments filter by file name. */
const filters = process.argv.slice(2);
process.env.NODE_ENV ??= 'test';
const vitest = await createVitest('test', { run: true, watch: false });
const files = await vitest.globTestSpecifications(filters);
/** Each suite that needs a program has a folder of its own. */
const isIn = ({ include }, { moduleId }) => include.some((glob) => dirname(moduleId).endsWith(dirname(glob)));
const suites = SUITES.filter((suite) => files.some((file) => isIn(suite, file)));

const unavailable = new Map<string, string>();
async function fetchInTurn(toolkits) {
  for (const toolkit of toolkits)
    await programsOf(toolkit, console.log).catch((error) => unavailable.set(toolkit, error.message));
}
// Toolkits from conda-forge share folders, so they cannot be installed side by side.
const needed = [...new Set(suites.flatMap(({ needs }) => needs))];
await Promise.all([
  fetchInTurn(needed.filter((toolkit) => toolkit in FROM_DEBIAN)),
  fetchInTurn(needed.filter((toolkit) => !(toolkit in FROM_DEBIAN))),
]);
const obstacleTo = ({ needs }) => needs.map((toolkit) => unavailable.get(toolkit)).find(Boolean);
const notRun = suites.filter(obstacleTo);

const runnable = files.filter((file) => !notRun.some((suite) => isIn(suite, file)));
await vitest.standalone();
if (runnable.length > 0) await vitest.runTestSpecifications(runnable, filters.length === 0);
const modules = vitest.state.getTestModules();
const count = (state) => modules.flatMap((module) => [...module.children.allTests(state)]).length;
const brokenFiles = modules.filter(
  (module) => !module.ok() && [...module.children.allTests('failed')].length === 0,
);
const failures =
  count('failed') + brokenFiles.length + vitest.state.getUnhandledErrors().length + notRun.length;
await vitest.close();

for (const suite of notRun) console.log(`FAILED: the ${suite.name} suite cannot run. ${obstacleTo(suite)}`);
if (files.length === 0) console.log(`No test file matches ${filters.join(' or ')}.`);
console.log(`${count('passed')} passed, ${failures} failed`);
process.exit(failures > 0 || modules.length === 0 ? 1 : 0);
