import { expect, test } from 'vitest';
import { queriesFor } from '../../services/api/src/access/restrict-queries.ts';
import { Rights } from '../../services/api/src/access/rights.ts';
import { linkTo } from './cleanup/workload.ts';
import { storeOn } from './forgery.ts';
import { recorded } from './recorded.ts';

/** The answers for someone whose every right is in the namespace `apps`, or is one that `more` allows. */
function tenantOf({ world, server, answers }, more = (_right) => false) {
  const store = storeOn(world.database);
  const rights = new Rights('tenant', store, {
    allows: async (right) => right.namespace === 'apps' || more(right),
    async namespace(name) {
      const { uid, creationTimestamp } = server.get('Namespace', '', name)?.metadata ?? {};
      return uid ? { name, uid, createdAt: new Date(creationTimestamp).toISOString() } : null;
    },
  });
  return queriesFor(rights, answers, store, world.timeline);
}

const namesIn = ({ items }) => items.map(({ name }) => name).sort();
const charted = ({ slices }) =>
  slices.flatMap(({ counts }) => Object.values(counts)).reduce((a, b) => a + b, 0);

test.each([
  ['some time later', 2000],
  ['within the same second', 0],
])(
  'rights in a Namespace open nothing of an earlier one, when it is made again %s',
  async (_name, waitMs) => {
    const scene = await recorded();
    const { world, answers, create, remove, settle } = scene;
    const first = create('Namespace', 'apps');
    const old = [
      create('ConfigMap', 'settings'),
      create('ConfigMap', 'old-only'),
      create('ServiceAccount', 'owner'),
    ];
    const stuck = create('ConfigMap', 'old-stuck', [], { finalizers: ['a/b'] });
    await world.timeline.advance(waitMs);
    remove(...old, stuck, first);
    create('Namespace', 'apps');
    const [settings, fresh] = [create('ConfigMap', 'settings'), create('ConfigMap', 'fresh')];
    const { 'sexton.dev/trigger-uid': _, ...byName } = linkTo(old[2]);
    create('ConfigMap', 'probe', [old[1]], { annotations: byName });
    await settle().then(() => remove(fresh));
    await settle();
    const tenant = await tenantOf(scene);
    const oldUids = [first, stuck, ...old].map(({ metadata }) => metadata.uid);
    const leaks = new RegExp(`old-stuck|(${oldUids.join('|')})\\b`);

    expect(namesIn(await tenant.deletions({}))).toEqual(['fresh', 'probe']);
    expect([charted(await tenant.timeline({})), charted(await answers.timeline({}))]).toEqual([2, 7]);
    expect([(await tenant.status()).open, (await answers.status()).open.length]).toEqual([[], 1]);
    expect(JSON.stringify(await tenant.deletions({ causes: true }))).not.toMatch(leaks);
    for (const question of ['why', 'history', 'tree', 'family']) {
      for (const object of ['configmap/settings', settings.metadata.uid, 'namespace/apps'])
        expect(JSON.stringify(await tenant[question]({ object })), `${question} ${object}`).not.toMatch(
          leaks,
        );
      for (const object of ['configmap/old-only', ...oldUids])
        await expect(tenant[question]({ object })).rejects.toThrow('no such object that you may get');
    }
    const probe = await tenant.why({ object: 'configmap/probe' });
    expect(probe).toMatchObject({ causes: [], owners: [], detail: expect.stringContaining('withheld') });
    expect(JSON.stringify(probe)).not.toMatch(/ServiceAccount apps\/owner was|old-only/);

    // These two look past the latest life of a name.
    const at = String((await answers.why({ object: old[0].metadata.uid })).position - 1);
    expect((await answers.tree({ object: 'configmap/settings', at })).root).toBe(old[0].metadata.uid);
    await expect(tenant.tree({ object: 'configmap/settings', at })).rejects.toThrow('had not seen');
    await expect(tenant.restore({ object: 'configmap/settings' })).rejects.toThrow('has not been deleted');
    expect(namesIn(await tenant.restore({ object: 'configmap/fresh' }))).toEqual(['fresh']);
  },
);

test('a log that has yet to see the new Namespace opens nothing either, but a right across the cluster does', async () => {
  const scene = await recorded();
  const { sexton, create, remove, settle } = scene;
  const first = [
    create('ConfigMap', 'settings'),
    create('ServiceAccount', 'robot'),
    create('Namespace', 'apps'),
  ];
  await settle();
  expect((await (await tenantOf(scene)).why({ object: 'configmap/settings' })).state).toBe('alive');
  sexton.kill();
  remove(...first);
  create('Namespace', 'apps');

  const tenant = await tenantOf(
    scene,
    ({ resource, name }) => resource === 'serviceaccounts' && name === 'robot',
  );
  await expect(tenant.history({ object: 'configmap/settings' })).rejects.toThrow('no such object');
  expect((await tenant.history({ object: 'serviceaccount/robot' })).items).toHaveLength(1);
});
