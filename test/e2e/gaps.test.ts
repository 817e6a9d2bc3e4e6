import { describe, expect, test } from 'vitest';
import { snapshotOf } from '../support/etcd.ts';
import { statusBody } from '../support/fault-proxy.ts';
import { inParallel } from '../support/kube.ts';
import { ALIVE, DELETED, newScene, useServers } from '../support/scene.ts';
import { IS_FULL } from '../support/size.ts';

const servers = useServers();
const GONE = statusBody(410, 'Expired', 'too old resource version');
const WATCH = /^GET \/api\/v1\/serviceaccounts\?watch/;
const LIST = /^GET \/api\/v1\/serviceaccounts\?limit=(?!1$)/;
const inSmallPages = ({ path, forward }) => forward({ path: path.replace(/limit=\d+/, 'limit=2') });

async function linkedPair(options?) {
  const scene = await newScene(servers);
  const sexton = await scene.start(options);
  const trigger = await scene.trigger();
  const downstream = await scene.downstream('routes', trigger);
  await scene.until(trigger, { state: 'alive' });
  await scene.until(downstream, ALIVE);
  return { scene, sexton, trigger, downstream };
}

test.runIf(IS_FULL)('a watch whose socket goes silent is replaced, and misses nothing', async () => {
  const { scene, trigger, downstream } = await linkedPair({ 'watch-timeout': '3s' });
  scene.proxy.on(WATCH, () => {}, 1);
  scene.proxy.silenceWatches(WATCH);
  await scene.kube.remove(trigger);
  await scene.until(trigger, { state: 'observed', reason: 'watched' });
  await scene.until(downstream, DELETED);
});

test.runIf(IS_FULL)(
  'watches that are all accepted and all silent make the kind blind, until one speaks',
  async () => {
    const { scene, trigger } = await linkedPair({ 'watch-timeout': '2s' });
    const release = scene.proxy.holdWatches(WATCH);
    await scene.kube.remove(trigger);
    await scene.untilKind('ServiceAccount', { state: 'blind', reason: 'no-reply' });
    release();
    await scene.until(trigger, { state: 'observed' });
    await scene.untilHealthy();
  },
);

test.each([
  ['as a status', ({ respond }) => respond(410, GONE)],
  ['as an event', ({ respond }) => respond(200, `${JSON.stringify({ type: 'ERROR', object: GONE })}\n`)],
])(
  'after a 410 %s, what was deleted or replaced in the gap is inferred, with its bounds',
  async (_, expire) => {
    const { scene, trigger, downstream } = await linkedPair();
    const [replaced, unchanged] = [await scene.trigger('replaced'), await scene.trigger('unchanged')];
    await scene.until(unchanged, { state: 'alive' });
    scene.proxy.silenceWatches(WATCH);
    const before = new Date().toISOString();
    for (const object of [trigger, replaced]) await scene.kube.remove(object);
    const after = new Date().toISOString();
    const replacement = await scene.trigger('replaced');
    scene.proxy.on(WATCH, expire, 1);
    scene.proxy.cutWatches(WATCH);

    for (const object of [trigger, replaced]) {
      const { gap } = await scene.until(object, { state: 'observed', reason: 'inferred' });
      expect([gap.from <= before, after <= gap.to]).toEqual([true, true]);
    }
    await scene.until(replacement, { state: 'alive' });
    await scene.until(downstream, DELETED);
    expect(await scene.sql('select type from records where subject = $1', [unchanged.metadata.uid])).toEqual([
      { type: 'observed' },
    ]);
  },
);

const BROKEN_LISTS = [
  ['is forbidden', /limit=\d+$/, ({ respond }) => respond(403, statusBody(403, 'Forbidden'))],
  ['answers 500', /limit=\d+$/, ({ respond }) => respond(500, statusBody(500, 'InternalError'))],
  [
    'has its body cut',
    /limit=\d+$/,
    async ({ swallow, respond }) => respond(200, (await swallow()).slice(0, 300)),
  ],
  ['has no items', /limit=\d+$/, ({ respond }) => respond(200, { metadata: { resourceVersion: '99999' } })],
  ['fails on its second page', /continue=/, ({ respond }) => respond(500, 'broken')],
  [
    'has its continue token expire',
    /continue=/,
    ({ respond }) => respond(410, { ...GONE, metadata: { continue: 'inconsistent' } }),
  ],
];

test.each(IS_FULL ? BROKEN_LISTS : BROKEN_LISTS.slice(-2))(
  'from a list that %s, no absence is inferred',
  async (_, page, fail) => {
    const { scene, trigger, downstream } = await linkedPair();
    await inParallel(3, (index) => scene.trigger(`a${index}`));
    const victim = await scene.trigger('victim');
    await scene.until(victim, { state: 'alive' });
    scene.proxy.silenceWatches(WATCH);
    await scene.kube.remove(victim);
    const paging = scene.proxy.on(LIST, inSmallPages);
    const fault = scene.proxy.on(new RegExp(`(?=${LIST.source}).*${page.source}`), fail);
    scene.proxy.on(WATCH, ({ respond }) => respond(410, GONE), 1);
    scene.proxy.cutWatches(WATCH);

    await expect.poll(() => fault.hits).toBeGreaterThan(1);
    expect((await scene.ask('status')).healthy).toBe(false);
    expect(await scene.sql("select from records where type = 'gone'")).toEqual([]);

    for (const each of [fault, paging]) each.lift();
    await scene.until(victim, { state: 'observed', reason: 'inferred' });
    await scene.untilHealthy();
    expect([await scene.why(trigger), await scene.why(downstream)]).toMatchObject([
      { state: 'alive' },
      ALIVE,
    ]);
    expect(scene.proxy.seen(/continue=inconsistent/)).toEqual([]);
  },
);

test.runIf(IS_FULL)(
  'a server that expires every cursor is listed ever more slowly, and the kind is called blind',
  async () => {
    const { scene } = await linkedPair();
    const startedMs = Date.now();
    scene.proxy.on(WATCH, ({ respond }) =>
      respond(200, `${JSON.stringify({ type: 'ERROR', object: GONE })}\n`),
    );
    scene.proxy.cutWatches(WATCH);
    await expect.poll(() => scene.proxy.seen(LIST).length).toBeGreaterThan(5);
    // The least that five waits can come to, doubling from a quarter of a second with half as jitter.
    expect(scene.proxy.seen(LIST)[5].atMs - startedMs).toBeGreaterThanOrEqual(125 * 31);
    await scene.untilKind('ServiceAccount', { state: 'blind' });
  },
);

describe('after etcd is restored from a snapshot', () => {
  /** A stretch of history in which one downstream is deleted and another waits, and then the way back. */
  async function loseAStretch() {
    const { scene, sexton, trigger, downstream } = await linkedPair();
    const waiting = await scene.downstream('waiting', trigger);
    const goBack = await snapshotOf(servers.plane, scene.namespace);

    const lost = await scene.trigger('lost');
    await inParallel(100, (index) => scene.kube.annotate(lost, { count: String(index) }), 1);
    const refusal = scene.proxy.on(/^DELETE .*waiting/, ({ respond }) => respond(503, 'Not now'));
    await scene.kube.remove(trigger);
    await scene.until(downstream, DELETED);
    await scene.until(waiting, { state: 'failing' });

    const restore = () => goBack(refusal.lift);
    const expectNewEpoch = async () => {
      await scene.until(waiting, { state: 'withdrawn' });
      await scene.until(downstream, { state: 'withdrawn' });
      await scene.until(lost, { state: 'observed', detail: expect.stringContaining('restored') });
      await scene.untilHealthy();
      expect((await scene.ask('status')).cluster.epoch).toBe(2);
      for (const object of [trigger, downstream, waiting]) expect(await scene.kube.exists(object)).toBe(true);

      await scene.kube.remove(trigger);
      for (const object of [downstream, waiting]) await scene.until(object, DELETED);
      expect((await scene.cli('rebuild', '-o', 'json')).json.identical).toBe(true);
    };
    return { scene, sexton, restore, expectNewEpoch };
  }

  test('a new epoch begins, what was pending is withdrawn, and revived uids live again', async () => {
    const { restore, expectNewEpoch } = await loseAStretch();
    await restore();
    await expectNewEpoch();
  });

  test.runIf(IS_FULL)(
    'it is noticed even if the cluster has overtaken the cursor while Sexton was down',
    async () => {
      const { scene, sexton, restore, expectNewEpoch } = await loseAStretch();
      await sexton.stop();
      await restore();
      const filler = await scene.kube.create('Secret', { namespace: scene.namespace, name: 'filler' });
      await inParallel(300, (index) => scene.kube.annotate(filler, { count: String(index) }), 1);
      await scene.launch();
      await expectNewEpoch();
    },
  );
});
