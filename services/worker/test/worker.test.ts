import { releaseController } from '@sexton/controllers';
import { toDecision } from '@sexton/engine';
import { DECIDER_VERSION, FINALIZER, Problem } from '@sexton/model';
import { ProcessClock, Timeline } from '@sexton/simulator';
import { expect, test, vi } from 'vitest';
import { PERSON } from '../../../test/support/given.ts';
import { entriesIn, executorOn } from '../../../test/support/given-executor.ts';
import { GivenStore } from '../../../test/support/given-store.ts';
import { runWorker } from '../src/worker.ts';

const owing = () => new GivenStore().orphaned().heartbeat();

/** A worker whose jobs the test hands over by itself. */
async function working(given, reply = async () => ({ type: 'deleted' })) {
  const { store } = await given.save();
  const cluster = { delete: vi.fn(reply), patch: vi.fn() };
  const [stop, timeline, logger] = [new AbortController(), new Timeline(), { info: vi.fn(), warn: vi.fn() }];
  const consume = vi.fn(() => ({ stop: async () => {} }));
  const runtime = { clock: new ProcessClock(timeline), logger };
  const ended = runWorker(
    { store, queue: { consume }, executor: executorOn(given, cluster), runtime },
    stop.signal,
  );
  await timeline.advance(0);
  const [[, handle]] = consume.mock.calls;
  return { store, cluster, logger, handle, ended, stop: () => stop.abort() };
}

test('a job that is delivered again sends nothing more', async () => {
  const given = owing();
  const { cluster, logger, handle } = await working(given);
  await Promise.all([handle(given.deletion.decision), handle(given.deletion.decision)]);
  await handle(given.deletion.decision);
  expect(cluster.delete).toHaveBeenCalledOnce();
  expect(logger.warn).not.toHaveBeenCalled();
});

test("a job that names a command's decision, another record or no record sends nothing", async () => {
  const given = owing();
  const target = { kind: 'ConfigMap', namespace: 'apps', name: 'd', uid: 'd', resourceVersion: '1' };
  const [verdict] = releaseController.decide(given.view, { by: PERSON, target, finalizers: [FINALIZER] });
  const decision = given.add(toDecision(releaseController, verdict, given.position, given.now));
  const { store, handle } = await working(given);
  await Promise.all([decision, 1, 9999].map(handle));
  expect(await entriesIn(store, 'attempt')).toEqual([]);
});

test('it stops at a decision of a newer decider', async () => {
  const given = new GivenStore().trigger().downstream().gone().read().heartbeat();
  const decision = given.add({ ...given.due('d')[0], decider: DECIDER_VERSION + 1 });
  const { cluster, handle, ended } = await working(given);
  await Promise.all(
    [handle(decision), ended].map((each) => expect(each).rejects.toThrow('Upgrade this worker.')),
  );
  expect(cluster.delete).not.toHaveBeenCalled();
});

test('it drops a job while the store is away, and takes it the next time', async () => {
  const given = owing();
  const { store, cluster, logger, handle } = await working(given);
  vi.spyOn(store, 'records').mockRejectedValueOnce(new Problem('unavailable', 'The store is away.'));
  await handle(given.deletion.decision);
  expect([cluster.delete.mock.calls.length, logger.warn.mock.calls.length]).toEqual([0, 1]);
  await handle(given.deletion.decision);
  expect(cluster.delete).toHaveBeenCalledOnce();
});

test('when it is told to stop, it first records the outcome of what it has sent', async () => {
  const given = owing();
  const worker = await working(given, async () => {
    worker.stop();
    await new Timeline().advance(0);
    return { type: 'deleted' };
  });
  void worker.handle(given.deletion.decision);
  await worker.ended;
  expect(await entriesIn(worker.store, 'outcome')).toMatchObject([{ result: 'deleted' }]);
});
