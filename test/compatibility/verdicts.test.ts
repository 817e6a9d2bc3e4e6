import { resolve } from 'node:path';
import { openExportFile } from '@sexton/host';
import { DECIDER_VERSION, plus } from '@sexton/model';
import { replay } from '@sexton/verify';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { CHANGES } from '../../packages/model/src/records/decider-version.ts';
import { openExportedStore } from '../../packages/store/src/exported/open-exported.ts';
import { temporaryFolder } from '../support/scene.ts';
import { createDatabase, newPostgres } from '../support/servers.ts';
import { runSexton } from '../support/sexton.ts';

const RELEASED = Array.from({ length: DECIDER_VERSION - 1 }, (_, index) => index + 1);
const CLEAN = { mismatches: [], chainIntact: true };
const fileOf = (decider) => resolve(`test/compatibility/verdicts/${decider}.sexton`);

const logs = new Map();
let postgres: object;
beforeAll(async () => {
  postgres = await newPostgres();
  for (const decider of RELEASED)
    logs.set(decider, await openExportedStore(await openExportFile(fileOf(decider), 'log', 'Reading')));
});
afterAll(() => postgres?.destroy());

test.each(RELEASED)('what decider %i decided replays', async (decider) => {
  expect(await replay(logs.get(decider))).toMatchObject(CLEAN);
});

test.each(RELEASED)('the log of decider %i replays after an import, and after a pruning', async (decider) => {
  const [home, store] = [temporaryFolder(), await createDatabase(postgres)];
  const cli = async (...args) => (await runSexton(home, [...args, '--store', store, '-o', 'json'])).json;
  const { decisions, attempts } = await replay(logs.get(decider));
  await cli('import', fileOf(decider));
  expect(await cli('replay')).toMatchObject({ ...CLEAN, decisions });

  // The cut is before the first deletion, so that old decisions are made again from today's snapshot.
  const [{ at }] = await logs.get(decider).records({ type: 'attempt', limit: 1 });
  const { cut } = await cli('prune', '--before', plus(at, -1), '--yes');
  expect(await cli('replay')).toMatchObject({ ...CLEAN, attempts, prunedUpTo: cut.position });
  expect(await cli('rebuild')).toMatchObject({ identical: true });
});

test.each(Object.entries(CHANGES))(
  'the log from before %s does not replay with it',
  async (change, began) => {
    CHANGES[change] = began - 1;
    onTestFinished(() => {
      CHANGES[change] = began;
    });
    const { chainIntact, mismatches } = await replay(logs.get(began - 1));
    expect(chainIntact).toBe(true);
    expect(mismatches, 'The story in verdicts/ needs a case for this change.').not.toEqual([]);
  },
);
