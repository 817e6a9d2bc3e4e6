import { expect, test } from 'vitest';
import { CONFIG_MAPS } from '../simulation/kinds.ts';

/**
 * What Sexton relies on an API server for. It runs against the real one and the simulated one.
 * `setUp` gives a cluster port, an empty namespace, and a user who acts in it.
 */
export function clusterContract(setUp) {
  const { signal } = new AbortController();
  const targetOf = ({ metadata }) => ({ kind: 'ConfigMap', ...metadata });
  const remove = (cluster, target) => cluster.delete(CONFIG_MAPS, target, 'Background', 5000);

  async function collect(watch, count) {
    const events = [];
    while (events.length < count)
      events.push(...[...(await watch.next()).events].filter(({ type }) => type !== 'bookmark'));
    watch.close();
    return events;
  }

  test('discovery describes a kind', async () => {
    const { cluster } = await setUp();
    const { kinds } = await cluster.discover(signal);
    const { shortNames: _, verbs, ...described } = CONFIG_MAPS;
    expect(kinds.find(({ kind }) => kind === 'ConfigMap')).toMatchObject({
      ...described,
      verbs: expect.arrayContaining(verbs),
    });
  });

  test('a delete needs both the uid and the version, and says so when the object is absent', async () => {
    const { cluster, user } = await setUp();
    const stale = await user.create('a');
    const target = targetOf(await user.update(stale, { labels: { a: 'b' } }));
    expect(await remove(cluster, targetOf(stale))).toEqual({ type: 'conflict' });
    expect(await remove(cluster, { ...target, uid: 'another' })).toEqual({ type: 'conflict' });
    expect(await cluster.get(CONFIG_MAPS, target)).toMatchObject({
      type: 'found',
      object: { metadata: { uid: target.uid } },
    });
    expect(await remove(cluster, target)).toEqual({ type: 'deleted' });
    expect([await remove(cluster, target), await cluster.get(CONFIG_MAPS, target)]).toEqual([
      { type: 'absent' },
      { type: 'absent' },
    ]);
    expect((await user.create('a')).metadata.uid).not.toBe(target.uid);
  });

  test('a create never overwrites, and a patch needs both the uid and the version', async () => {
    const { cluster, user, namespace } = await setUp();
    const name = { kind: 'ConfigMap', namespace, name: 'a' };
    const create = () =>
      cluster.create(
        CONFIG_MAPS,
        name,
        { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace, name: 'a' } },
        5000,
      );
    const patch = (target, ...operations) => cluster.patch(CONFIG_MAPS, target, operations, 5000);
    const finalize = { op: 'add', path: '/metadata/finalizers', value: ['example.com/x'] };

    const { object: stale } = await create();
    expect(await create()).toEqual({ type: 'conflict' });
    const target = targetOf(await user.update(stale, { labels: { a: 'b' } }));
    expect([
      await patch(targetOf(stale), finalize),
      await patch(targetOf(stale)),
      await patch(targetOf(stale), { op: 'remove', path: '/metadata/annotations/gone' }),
      await patch({ ...target, uid: 'another' }, finalize),
    ]).toEqual(Array(4).fill({ type: 'conflict' }));
    expect((await patch(target)).object.metadata.resourceVersion).toBe(target.resourceVersion);

    await remove(cluster, targetOf((await patch(target, finalize)).object));
    const terminating = targetOf((await cluster.get(CONFIG_MAPS, name)).object);
    expect(
      await patch(terminating, { op: 'add', path: '/metadata/finalizers/-', value: 'example.com/y' }),
    ).toMatchObject({ reason: 'invalid' });
    expect(await patch(terminating, { op: 'remove', path: '/metadata/finalizers/0' })).toMatchObject({
      type: 'done',
    });
    expect(await patch(terminating)).toEqual({ type: 'absent' });
  });

  test('a delete whose deadline has passed is never sent', async () => {
    const { cluster, user } = await setUp();
    const target = targetOf(await user.create('a'));
    await cluster.get(CONFIG_MAPS, target);
    expect(await cluster.delete(CONFIG_MAPS, target, 'Background', -1)).toMatchObject({
      type: 'failed',
      reason: 'unreachable',
    });
    expect((await cluster.get(CONFIG_MAPS, target)).type).toBe('found');
  });

  test('a finalizer makes a delete a new version, and its removal the end', async () => {
    const { cluster, user, namespace } = await setUp();
    const object = await user.create('a', { finalizers: ['example.com/x'] });
    expect(await remove(cluster, targetOf(object))).toEqual({ type: 'terminating' });
    await user.update(object, { finalizers: [] });
    const request = { namespace, resourceVersion: object.metadata.resourceVersion, timeoutMs: 60_000 };
    expect(await collect(await cluster.watch(CONFIG_MAPS, request, signal), 2)).toMatchObject([
      { type: 'changed', object: { metadata: { deletionTimestamp: expect.any(String) } } },
      { type: 'deleted' },
    ]);
  });

  test('the pages of a list show one moment, and a watch from it has all that came after, in order', async () => {
    const { cluster, user, namespace } = await setUp();
    const [, , last] = [await user.create('a'), await user.create('b'), await user.create('c')];
    const first = await cluster.list(CONFIG_MAPS, { namespace, limit: 2 }, signal);
    await remove(cluster, targetOf(last));
    await user.create('d');
    const second = await cluster.list(
      CONFIG_MAPS,
      { namespace, limit: 2, continueToken: first.continueToken },
      signal,
    );
    expect([...first.objects, ...second.objects].map(({ metadata }) => metadata.name)).toEqual([
      'a',
      'b',
      'c',
    ]);
    expect(second).toMatchObject({ resourceVersion: first.resourceVersion, continueToken: undefined });

    const request = { namespace, resourceVersion: first.resourceVersion, timeoutMs: 60_000 };
    const events = await collect(await cluster.watch(CONFIG_MAPS, request, signal), 2);
    expect(events.map(({ type, object }) => `${type} ${object.metadata.name}`)).toEqual([
      'deleted c',
      'changed d',
    ]);
    expect(Number(events[0].resourceVersion)).toBeGreaterThan(Number(first.resourceVersion));
  });

  test('a watch from the future is accepted, stays silent, and ends at its time limit', async () => {
    const { cluster, user, namespace } = await setUp();
    const watch = await cluster.watch(
      CONFIG_MAPS,
      { namespace, resourceVersion: '999999999', timeoutMs: 2000 },
      signal,
    );
    await user.create('a');
    let arrived = await watch.next();
    while (arrived.events && [...arrived.events].every(({ type }) => type === 'bookmark'))
      arrived = await watch.next();
    expect(arrived).toEqual({ type: 'ended' });
  });

  test('a restart expires the cursors from before it', async () => {
    const { cluster, user, namespace } = await setUp();
    const { resourceVersion } = (await user.create('a')).metadata;
    await user.create('b');
    await user.restartServer();
    const ending = async () => {
      const watch = await cluster.watch(CONFIG_MAPS, { namespace, resourceVersion, timeoutMs: 5000 }, signal);
      return watch.type === 'open' ? watch.next().finally(watch.close) : watch;
    };
    await expect.poll(ending).toEqual({ type: 'expired' });
  });
}
