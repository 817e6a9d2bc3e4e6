import { CLEANUP_RULE, plus } from '@sexton/model';
import { expect, test } from 'vitest';
import { SyncProgress } from '../src/sync-progress.ts';
import { failed, SCOPE, watching } from './watching.ts';

const START = '2030-01-01T00:00:00.000Z';

async function resumed({ scope = SCOPE, epochsAgo = 0 } = {}) {
  const given = await watching();
  const cursor = { epoch: given.context.epoch - epochsAgo, resourceVersion: '8', at: START };
  return { ...given, progress: new SyncProgress(given.context, scope, cursor) };
}
const RULES = { ...SCOPE, info: { ...SCOPE.info, kind: CLEANUP_RULE } };

test.each([
  ['of this epoch is used', {}, '8'],
  ['of an earlier epoch is dropped', { epochsAgo: 1 }, null],
  ['of a kind of rule is dropped', { scope: RULES }, null],
])('a cursor %s', async (_, options, resourceVersion) => {
  expect((await resumed(options)).progress.resourceVersion).toBe(resourceVersion);
});

test('the cursor does not move if its commit fails', async () => {
  const { progress, cursor } = await resumed();
  const fail = () => {
    throw new Error('The commit failed.');
  };

  await expect(progress.advance('9', fail)).rejects.toThrow('The commit failed.');
  expect([progress.resourceVersion, await cursor()]).toEqual(['8', undefined]);
});

test('a busy watch is current once its cursor reaches the version that the probe saw', async () => {
  const { progress } = await resumed();
  const probedAt = plus(START, 5000);
  progress.setTarget({ resourceVersion: '10', startedAt: probedAt });
  const stateAt = async (version) => {
    await progress.advance(version, () => {});
    await progress.confirmIfCaughtUp();
    return [progress.isLive, progress.currentAt];
  };

  expect([await stateAt('9'), await stateAt('10')]).toEqual([
    [false, START],
    [true, probedAt],
  ]);
});

test('a resumed scope is listed again some minutes after a restart, and only once', async () => {
  const { progress } = await resumed();
  const [soon, later] = [plus(START, 60_000), plus(START, 360_000)];
  await progress.confirmCurrent(later);
  expect([progress.isResyncDue(soon), progress.isResyncDue(later)]).toEqual([false, true]);

  await progress.finishList({ resourceVersion: '20', startedAt: later });

  expect(progress.isResyncDue(later)).toBe(false);
});

test('the same failure is recorded and logged once', async () => {
  const { progress, entries, context } = await resumed();

  for (const message of ['First.', 'Second.'])
    await progress.becomeBlind({ ...failed('unreachable'), message }, []);

  expect(await entries('coverage')).toMatchObject([{ state: 'blind' }]);
  expect(context.runtime.logger.warn).toHaveBeenCalledTimes(1);
});

test.each([
  ['unwatched', SCOPE],
  ['blind', RULES],
])('a forbidden optional scope is %s', async (state, scope) => {
  const { progress, entries } = await resumed({ scope: { ...scope, optional: true } });

  await progress.becomeBlind(failed('forbidden'), ['list']);

  expect(await entries('coverage')).toMatchObject([{ state }]);
});
