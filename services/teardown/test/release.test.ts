import { gzipSync } from 'node:zlib';
import { queriesOn } from '@sexton/protocol';
import { expect, test } from 'vitest';
import { planOfRelease, teardownOf } from '../../../test/simulation/commands/commands.ts';
import { NO_STORY } from '../../../test/simulation/controller-scenes.ts';
import { served } from '../../../test/simulation/kinds.ts';
import { World } from '../../../test/simulation/world.ts';

const ownedBy = (release) => ({
  'meta.helm.sh/release-name': release,
  'meta.helm.sh/release-namespace': 'ops',
});

function sceneOf() {
  const world = new World(1, { story: NO_STORY, isCalm: true });
  const { server } = world;
  server.kinds = [
    ...server.kinds,
    served('StatefulSet.apps', 'statefulsets'),
    served('PersistentVolumeClaim', 'persistentvolumeclaims'),
    served('PersistentVolume', 'persistentvolumes', false),
  ];
  const run = async (command) => {
    const process = world.run(command);
    await world.timeline.advance(20_000);
    return process.result;
  };
  return {
    world,
    run,
    create: (kind, name, metadata = {}, rest = {}) =>
      server.create(kind, { namespace: 'ops', name, ...metadata }, rest),
    /** The names of what a teardown would delete of a release that has these objects. */
    async doomedOf(status, objects) {
      const manifest = objects
        .map(({ apiVersion, kind, metadata: { name } }) =>
          JSON.stringify({ apiVersion, kind, metadata: { name } }),
        )
        .join('\n---\n');
      server.create(
        'ConfigMap',
        { namespace: 'ops', name: 'sh.helm.release.v1.shop.v1', labels: { owner: 'helm', status } },
        { data: { release: gzipSync(JSON.stringify({ manifest })).toString('base64') } },
      );
      const { steps } = await run(planOfRelease('shop'));
      return steps.flatMap(({ action, name }) => (action === 'delete' ? name : []));
    },
  };
}

test('what another release has taken over stays, though it is most of the release', async () => {
  const { create, doomedOf } = sceneOf();
  const objects = ['shop', 'other', 'other', 'other', 'other'].map((owner, index) =>
    create('ConfigMap', `${owner}-${index}`, { annotations: ownedBy(owner) }),
  );
  expect(await doomedOf('deployed', objects)).toEqual(['shop-0', 'sh.helm.release.v1.shop.v1']);
});

test('of a release that was uninstalled, only the record goes', async () => {
  const { create, doomedOf } = sceneOf();
  expect(await doomedOf('uninstalled', [create('ConfigMap', 'made-since')])).toEqual([
    'sh.helm.release.v1.shop.v1',
  ]);
});

test.each([
  ['goes', ownedBy('shop'), ['db', 'data-db-0']],
  ['is kept', { ...ownedBy('shop'), 'helm.sh/resource-policy': 'keep' }, []],
  ['is of another release', ownedBy('other'), []],
])('the claims of a StatefulSet that %s share its fate', async (_name, annotations, doomed) => {
  const { create, doomedOf } = sceneOf();
  const labels = { app: 'db' };
  const spec = { selector: { matchLabels: labels }, volumeClaimTemplates: [{ metadata: { name: 'data' } }] };
  const set = create('StatefulSet.apps', 'db', { annotations }, { spec });
  create('PersistentVolumeClaim', 'data-db-0', { labels });
  expect(await doomedOf('deployed', [{ ...set, apiVersion: 'apps/v1', kind: 'StatefulSet' }])).toEqual([
    ...doomed,
    'sh.helm.release.v1.shop.v1',
  ]);
});

test('the undo of a teardown that timed out and was run again has what both runs removed, once', async () => {
  const { world, run, create } = sceneOf();
  const slow = create('ConfigMap', 'slow', { finalizers: ['example.com/theirs'] });
  const again = create('ConfigMap', 'again', { finalizers: ['example.com/theirs'] });
  const command = teardownOf(world, [slow, again, create('ConfigMap', 'last')], 2000);
  expect((await run(command)).result).toBe('timed-out');
  for (const each of [slow, again]) world.server.update(each, { finalizers: [] });
  const successor = create('ConfigMap', 'again');
  expect((await run(command)).result).toBe('done');
  const { items } = await queriesOn(world.operator.store, world.timeline).restore({ teardown: 'last' });
  expect(items.map(({ name }) => name).sort()).toEqual(['again', 'last', 'slow']);
  expect(items.find(({ name }) => name === 'again').uid).toBe(successor.metadata.uid);
});
