import { setTimeout as sleep } from 'node:timers/promises';
import { MARKS } from '@sexton/model';
import { expect, test } from 'vitest';
import { inParallel } from '../support/kube.ts';
import { DELETED, newScene, useServers } from '../support/scene.ts';
import { IS_FULL } from '../support/size.ts';

const servers = useServers();
const WAVE = IS_FULL ? 250 : 60;
/** Longer than a view may be old. The full run also outlasts PostgreSQL's patience with a silent session. */
const STALL_MS = IS_FULL ? 14_000 : 7000;

/** Each begins a fault, and gives the function that ends it. */
const FAULTS = {
  'Sexton is frozen': async ({ sexton }) => {
    sexton.signal('SIGSTOP');
    return () => sexton.signal('SIGCONT');
  },
  'PostgreSQL restarts': () => servers.postgres.stop().then(() => servers.postgres.start),
};

test.each(Object.keys(FAULTS).slice(0, IS_FULL ? undefined : 1))(
  'what gains a kept dependent while %s in a wave is not deleted',
  async (fault) => {
    const scene = await newScene(servers);
    const { kube, proxy, namespace } = scene;
    const trigger = await scene.trigger();
    await inParallel(WAVE, (index) => scene.downstream(`d${index}`, trigger));
    const sexton = await scene.start({ watch: 'sa,limitranges', qps: 20 });
    // Every request fails until the fault, so the whole wave is decided, due and handed out by then.
    const refusal = proxy.on(/^DELETE/, ({ drop }) => drop());
    await kube.remove(trigger);
    await expect.poll(() => refusal.hits).toBeGreaterThan(0);

    const end = await FAULTS[fault]({ sexton });
    const {
      items: [plain, ...wave],
    } = await kube.send('GET', `/api/v1/namespaces/${namespace}/configmaps`);
    await inParallel(wave.length, (index) => keepByDependent(scene, wave[index]));
    await sleep(STALL_MS);
    refusal.lift();
    // The dependents stay unseen for a moment more, as behind a long backlog.
    const release = proxy.holdWatches(/limitranges/);
    await end();
    await sleep(3000);
    release();

    await scene.until(plain, { state: expect.stringMatching(/deleted$/) });
    const held = () => scene.ask('deletions', { namespace, state: 'held', limit: WAVE });
    await expect.poll(async () => (await held()).items.length).toBe(wave.length);
    expect((await kube.send('GET', `/api/v1/namespaces/${namespace}/configmaps`)).items).toHaveLength(
      wave.length,
    );
  },
);

test('a watch that has died in silence is not taken for a quiet one', async () => {
  const scene = await newScene(servers);
  const trigger = await scene.trigger();
  const [plain, owner] = [await scene.downstream('plain', trigger), await scene.downstream('owner', trigger)];
  await scene.start({ watch: 'sa,limitranges', rules: [scene.rule({ grace: '8s' })] });
  scene.proxy.silenceWatches(/limitranges/);
  await keepByDependent(scene, owner);
  await scene.kube.remove(trigger);

  await scene.until(plain, DELETED);
  await scene.until(owner, { state: 'held', reason: 'takes-protected' });
});

function keepByDependent({ kube }, { metadata: { namespace, name, uid } }) {
  const ownerReferences = [{ apiVersion: 'v1', kind: 'ConfigMap', name, uid }];
  return kube.create('LimitRange', {
    namespace,
    name,
    ownerReferences,
    annotations: { [MARKS.keep]: 'true' },
  });
}
