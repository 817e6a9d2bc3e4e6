import { defineConfig } from 'vitest/config';
import { QUICK_START } from './test/support/sexton.ts';
import { SlowFirst } from './test/support/slow-first.ts';
import { SUITES } from './test/support/suites.ts';

/** A worker keeps its modules only within one project, so the suites share two. The quick ones go first, alone. */
const isQuick = ({ name }): boolean => name === 'unit' || name === 'seeds';
const PROJECTS = { quick: SUITES.filter(isQuick), slow: SUITES.filter((suite) => !isQuick(suite)) };

export default defineConfig({
  test: {
    // The end-to-end tests mostly wait, so there can be more of them than cores.
    maxWorkers: 4,
    sequence: { sequencer: SlowFirst },
    projects: Object.entries(PROJECTS).map(([name, suites], groupOrder) => ({
      test: {
        name,
        include: suites.flatMap(({ include }) => include),
        // No test changes a module, and loading them all again for each file would take minutes.
        isolate: false,
        execArgv: QUICK_START,
        // The API server then trades memory for processor time.
        env: { GOGC: '400' },
        sequence: { groupOrder },
        // These only stop a test that hangs. No test passes or fails by its speed.
        testTimeout: 300_000,
        hookTimeout: 300_000,
        expect: { poll: { timeout: 90_000, interval: 250 } },
      },
    })),
  },
});
