import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:https';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { inParallel, linkTo, ownedBy } from '../support/kube.ts';
import { startControllers } from '../support/servers.ts';
import { countCoreSeconds } from './core-seconds.ts';
import { secondsOf, secondsUntil, withRig } from './rig.ts';

export const NO_LIMITS = {
  sexton: ['--qps', '5000'],
  collector: ['--kube-api-qps=5000', '--kube-api-burst=5000', '--concurrent-gc-syncs=32'],
};

/** Each side says how a downstream names its trigger, and starts whatever removes it. Both watch every kind. */
export const SIDES = {
  sexton: {
    link: (trigger) => ({ annotations: linkTo(trigger) }),
    async start(_bench, { start, count, ruleFile, namespace }, { total, limits, workers = [], rules = 1 }) {
      const spec = {
        mode: 'Enforce',
        match: { kinds: ['cm'], namespaces: [namespace] },
        when: { triggerGone: { from: 'Annotation' } },
        grace: '0s',
        budget: { max: 1_000_000, per: '10m' },
      };
      const sexton = await start('--rules', ruleFile(spec, rules), ...limits.sexton);
      for (const args of workers) await start('--roles', 'worker', ...args);
      await secondsUntil(
        async () =>
          (await count("verdicts where reason = 'trigger-alive'")) === total * rules &&
          (await sexton.ask('status')).healthy,
        250,
      );
      return async () => {
        await secondsUntil(async () => (await count("deletions where state = 'deleted'")) === total);
        assert.deepEqual((await sexton.ask('replay')).mismatches, []);
      };
    },
  },
  collector: {
    link: ownedBy,
    async start({ plane }, { kube, namespace }, { limits }) {
      const controllers = await startControllers(plane, limits.collector);
      const owner = await kube.create('ServiceAccount', { namespace, name: 'probe' });
      const probe = await kube.create('Secret', { namespace, name: 'probe', ...ownedBy(owner) });
      await kube.remove(owner);
      await secondsUntil(async () => !(await kube.exists(probe)));
      return controllers.stop;
    },
  },
};

/** Counts the DELETED events of a namespace's ConfigMaps. */
async function watchDeletions(plane, kube, namespace) {
  const path = `/api/v1/namespaces/${namespace}/configmaps`;
  const { resourceVersion } = (await kube.send('GET', `${path}?limit=1`)).metadata;
  const [response] = await once(
    get(`${plane.url}${path}?watch=true&resourceVersion=${resourceVersion}`, {
      ca: readFileSync(plane.caFile),
      headers: { Authorization: `Bearer ${plane.token}` },
    }),
    'response',
  );
  const lines = createInterface(response).on('error', () => {});
  let count = 0;
  lines.on('line', (line) => line.startsWith('{"type":"DELETED"') && lines.emit(`deleted ${++count}`));
  return {
    reach: async (wanted) => count >= wanted || once(lines, `deleted ${wanted}`),
    close: () => response.destroy(),
  };
}

/** Sets up triggers and their downstreams, and gives `measure` the triggers and the watch. */
export function withFamilies(bench, side, shape, measure) {
  const { triggers: triggerCount, total } = shape;
  return withRig(bench, async (rig) => {
    const { kube, namespace } = rig;
    const triggers = await inParallel(triggerCount, (index) =>
      kube.create('ServiceAccount', { namespace, name: `t${index}` }),
    );
    const downstreams = await inParallel(total, (index) =>
      kube.create('ConfigMap', {
        namespace,
        name: `d${index}`,
        ...side.link(triggers[index % triggerCount]),
      }),
    );
    const finish = await side.start(bench, rig, shape);
    const deletions = await watchDeletions(bench.plane, kube, namespace);
    await sleep(2000);
    const figure = await measure({ ...rig, triggers, downstreams, deletions });
    deletions.close();
    await finish();
    assert.deepEqual((await kube.send('GET', `/api/v1/namespaces/${namespace}/configmaps`)).items, []);
    return figure;
  });
}

export function removeAll(bench, side, shape) {
  return withFamilies(bench, side, shape, async ({ kube, count, triggers, deletions }) => {
    const spent = countCoreSeconds();
    const seconds = await secondsOf(() =>
      Promise.all([
        deletions.reach(shape.total),
        inParallel(triggers.length, (index) => kube.remove(triggers[index]), 32),
      ]),
    );
    const figures = { rate: shape.total / seconds, spent: spent() };
    return side === SIDES.sexton
      ? { ...figures, reads: await count("records where type = 'read'") }
      : figures;
  });
}
