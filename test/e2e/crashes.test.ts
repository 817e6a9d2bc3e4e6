import { execFileSync } from 'node:child_process';
import pg from 'pg';
import { describe, expect, test } from 'vitest';
import { barrier } from '../support/fault-proxy.ts';
import { inParallel } from '../support/kube.ts';
import { ALIVE, DELETED, newScene, useServers } from '../support/scene.ts';
import { IS_FULL, SET_UPS } from '../support/size.ts';

const servers = useServers();

describe.each(SET_UPS)('on the %s set-up', (setUp) => {
  test('a worker killed after its DELETE and before recording it leaves one outcome, presumed-deleted', async () => {
    const scene = await newScene(servers, setUp);
    const sexton = await scene.start();
    scene.proxy.on(/^DELETE/, ({ swallow }) => swallow().then(() => sexton.stop('SIGKILL')), 1);
    const trigger = await scene.trigger();
    const downstream = await scene.downstream('routes', trigger);
    await scene.kube.remove(trigger);
    await sexton.exited;

    await scene.start();
    const { evidence } = await scene.until(downstream, { state: 'presumed-deleted' });
    expect(evidence.filter(({ type }) => type === 'outcome')).toHaveLength(1);
    expect(scene.deletes()).toEqual(['routes']);
  });

  test.runIf(IS_FULL)(
    'killed again and again through a wave, it keeps what it committed and finishes what it owed',
    async () => {
      const scene = await newScene(servers, setUp);
      const trigger = await scene.trigger();
      await inParallel(60, (index) => scene.downstream(`d${index}`, trigger));
      await scene.kube.remove(trigger);
      const heads = [];
      const killPoints = [
        [/^GET .*configmaps\?limit/, 1],
        [/^GET .*serviceaccounts\/owner$/, 1],
        [/^DELETE/, 1],
        [/^DELETE/, 20],
      ];
      for (const [pattern, nth] of killPoints) {
        const sexton = scene.spawn();
        const fault = scene.proxy.on(pattern, ({ forward }) =>
          fault.hits === nth ? sexton.stop('SIGKILL') : forward(),
        );
        await sexton.exited;
        fault.lift();
        heads.push((await scene.cli('replay', '-o', 'json')).json);
      }

      await scene.start();
      const finished = () =>
        scene.ask('deletions', { namespace: scene.namespace, state: 'deleted,presumed-deleted' });
      await expect.poll(async () => (await finished()).items.length).toBe(60);
      expect(
        (await scene.kube.send('GET', `/api/v1/namespaces/${scene.namespace}/configmaps`)).items,
      ).toEqual([]);
      for (const { position, headHash } of heads)
        expect(await scene.ask('replay', { to: position })).toMatchObject({ headHash, mismatches: [] });
    },
  );

  test('SIGTERM waits for the request in flight, records its outcome, and exits with 0', async () => {
    const scene = await newScene(servers, setUp);
    const sexton = await scene.start();
    const trigger = await scene.trigger();
    const downstream = await scene.downstream('routes', trigger);
    scene.proxy.on(/^DELETE/, async ({ forward }) => {
      sexton.signal('SIGTERM');
      await expect
        .poll(async () => (await scene.ask('status')).leaders.map(({ state }) => state))
        .toEqual(['stopped', 'stopped']);
      await forward();
    });
    await scene.kube.remove(trigger);

    expect((await sexton.exited).code).toBe(0);
    expect((await scene.cli('why', downstream.metadata.uid, '-o', 'json')).json).toMatchObject(DELETED);
  });
});

test.runIf(IS_FULL && process.platform === 'linux')(
  'an embedded store that cannot write in a wave exits with the cause, and the next start finishes the wave',
  async () => {
    const scene = await newScene(servers, 'embedded');
    const trigger = await scene.trigger();
    await inParallel(20, (index) => scene.downstream(`d${index}`, trigger));
    const sexton = await scene.start();
    scene.proxy.on(
      /^DELETE/,
      ({ forward }) => {
        execFileSync('prlimit', [`--pid=${sexton.pid}`, '--fsize=1024']);
        return forward();
      },
      1,
    );
    await scene.kube.remove(trigger);
    expect(await sexton.exited).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/died: .*File too large/),
    });

    await scene.start();
    const finished = () =>
      scene.ask('deletions', { namespace: scene.namespace, state: 'deleted,presumed-deleted' });
    await expect.poll(async () => (await finished()).items.length).toBe(20);
  },
);

test.runIf(IS_FULL)('a database that is stuck slows the watch, and does not fill the heap', async () => {
  const scene = await newScene(servers);
  const heapLimitMb = 160;
  const sexton = await scene.start({ nodeArgs: [`--max-old-space-size=${heapLimitMb}`] });
  const downstream = await scene.downstream('big', await scene.trigger());
  await scene.until(downstream, ALIVE);
  const residentMb = async () =>
    Number(/process_resident_memory_bytes (\d+)/.exec(await scene.metrics())[1]) / 2 ** 20;
  const before = await residentMb();

  const blocker = new pg.Client(scene.store);
  await blocker.connect();
  await blocker.query('begin; select from log_head for update');
  const streamed = barrier();
  let [sentMb, offeredMb] = [0, 500];
  // The real server would drop a watcher this slow. This one offers events for as long as they are taken.
  scene.proxy.on(
    /configmaps\?watch/,
    async ({ stream }) => {
      const object = { ...downstream, data: { padding: 'x'.repeat(2 ** 19) } };
      await stream(`${JSON.stringify({ type: 'MODIFIED', object })}\n`, () => {
        sentMb += 0.5;
        return sentMb < offeredMb;
      });
      streamed.open();
    },
    1,
  );
  scene.proxy.cutWatches(/configmaps/);
  await blocker.query('rollback');
  await expect.poll(() => sentMb).toBeGreaterThan(0);
  await blocker.query('begin; select from log_head for update');
  let last = -1;
  const hasStalled = () => {
    const stalled = last === sentMb;
    last = sentMb;
    return stalled;
  };
  await expect.poll(hasStalled, { interval: 2000 }).toBe(true);

  expect(sentMb).toBeLessThan(250);
  expect((await residentMb()) - before).toBeLessThan(heapLimitMb);
  if (!IS_FULL) offeredMb = sentMb + 20;
  await blocker.end();
  await streamed.opened;
  expect((await sexton.stop()).code).toBe(0);
});
