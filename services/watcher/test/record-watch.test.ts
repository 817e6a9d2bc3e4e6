import { expect, test } from 'vitest';
import { recordWatch } from '../src/record-watch.ts';
import { SyncProgress } from '../src/sync-progress.ts';
import { configMap, SCOPE, watching } from './watching.ts';

const COMMIT_MS = 1000;
const TIMEOUT_MS = 2000;

const changes = (first: number, count: number) => ({
  type: 'events',
  events: Array.from({ length: count }, (_, each) => ({
    type: 'changed',
    object: configMap(`c${first + each}`, first + each),
    resourceVersion: String(first + each),
  })),
});

/** Starts to record a watch that has all this to give at once, into a store that takes a second for each commit. */
async function recording(...arrivals) {
  const given = await watching();
  const { context, timeline, signal } = given;
  const { append, epoch, runtime } = context;
  const requestedAt = timeline.now();
  const state = { taken: 0, end: undefined, fault: undefined };
  context.append = async (work) => {
    await runtime.clock.sleep(COMMIT_MS);
    if (state.fault) throw state.fault;
    return append(work);
  };
  const watch = { next: async () => arrivals[state.taken++] ?? { type: 'ended' } };
  const progress = new SyncProgress(context, SCOPE, { epoch, resourceVersion: '0', at: requestedAt });
  const finish = (end) => Object.assign(state, { end });
  recordWatch(context, SCOPE, progress, { watch, requestedAt, timeoutMs: TIMEOUT_MS }, signal).then(
    finish,
    finish,
  );
  return { ...given, state, progress, requestedAt };
}

test('with a backlog, one batch is taken during the commit of the last, and no more', async () => {
  const given = await recording(changes(1, 100), changes(101, 100), changes(201, 100));

  await given.timeline.advance(0.5 * COMMIT_MS);
  expect(given.state.taken).toBe(2);
  expect(await given.cursor()).toBeUndefined();

  await given.timeline.advance(COMMIT_MS);
  expect(given.state.taken).toBe(3);
  expect(await given.cursor()).toMatchObject({ resourceVersion: '100' });

  await given.timeline.advance(2 * COMMIT_MS);
  const versions = (await given.entries('observed')).map(({ resourceVersion }) => Number(resourceVersion));
  expect(versions).toEqual(Array.from({ length: 300 }, (_, index) => index + 1));
});

test('without a backlog, nothing is taken until the commit is over', async () => {
  const given = await recording(changes(1, 3), changes(4, 3));

  await given.timeline.advance(0.5 * COMMIT_MS);

  expect(given.state.taken).toBe(1);
});

test('a batch that was taken ahead does not count towards catching up until it is committed', async () => {
  const given = await recording(changes(1, 100), changes(101, 100));
  const startedAt = given.timeline.now();
  given.progress.setTarget({ resourceVersion: '150', startedAt });

  await given.timeline.advance(1.5 * COMMIT_MS);
  expect(given.progress.resourceVersion).toBe('100');
  expect(await given.coverage()).toBeUndefined();

  await given.timeline.advance(2 * COMMIT_MS);
  expect(await given.coverage()).toMatchObject({ state: 'live' });
});

test('an end that was taken ahead proves nothing, as the watch was busy', async () => {
  const given = await recording(changes(1, 100), changes(101, 100));

  await given.timeline.advance(5 * COMMIT_MS);

  expect(given.state.end).toEqual({ type: 'unproven' });
  expect(given.progress.currentAt).toBe(given.requestedAt);
});

test('when a commit fails, the batch that was taken ahead is dropped', async () => {
  const given = await recording(changes(1, 100), changes(101, 100));
  const fault = new Error('The store is down.');

  given.state.fault = fault;
  await given.timeline.advance(1.5 * COMMIT_MS);
  given.state.fault = undefined;
  await given.timeline.advance(5 * COMMIT_MS);

  expect(given.state.end).toBe(fault);
  expect(await given.existing()).toEqual([]);
  expect(given.progress.resourceVersion).toBe('0');
});

test('a malformed batch ends the watch after the one before it is committed', async () => {
  const nameless = { type: 'changed', object: { metadata: {} }, resourceVersion: '101' };
  const given = await recording(changes(1, 100), { type: 'events', events: [nameless] });

  await given.timeline.advance(2 * COMMIT_MS);

  expect(given.state.end).toMatchObject({ reason: 'malformed' });
  expect(await given.cursor()).toMatchObject({ resourceVersion: '100' });
});
