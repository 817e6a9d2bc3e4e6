import { expect, test } from 'vitest';
import { relist } from '../src/relist.ts';
import { configMap, failed, page, SCOPE, watching } from './watching.ts';

const [a, b, c] = ['a', 'b', 'c'].map((name) => configMap(name, 5));

/** The log has the ConfigMaps `a` and `b`. `list` runs one list, to which the server gives these replies. */
async function withTwoObjects() {
  const given = await watching();
  const list = (...replies) => {
    for (const reply of replies) given.cluster.list.mockResolvedValueOnce(reply);
    return relist(
      given.context,
      SCOPE,
      { pageSize: 500, gapStart: '2029-12-31T00:00:00.000Z' },
      given.signal,
    );
  };
  await list(page(10, [a, b]));
  return { ...given, list };
}

test('a list of several pages records what is new and what is missing, and nothing that is unchanged', async () => {
  const { list, entries } = await withTwoObjects();

  expect(await list(page(20, [a], 'more'), page(20, [c]))).toMatchObject({
    type: 'listed',
    resourceVersion: '20',
  });
  expect((await entries('observed')).map(({ name }) => name)).toEqual(['a', 'b', 'c']);
  expect(await entries('gone')).toMatchObject([
    { name: 'b', evidence: 'list', notBefore: '2029-12-31T00:00:00.000Z' },
  ]);
});

test.each([
  ['fails', failed('server-error'), 'failed'],
  ['has expired', { type: 'expired' }, 'expired'],
  ['has an object with no name', page(20, [{ metadata: {} }]), 'failed'],
])('if a later page %s, the earlier pages are kept and nothing counts as deleted', async (_, reply, type) => {
  const { list, existing } = await withTwoObjects();

  expect(await list(page(20, [c], 'more'), reply)).toMatchObject({ type });
  expect(await existing()).toEqual(['a', 'b', 'c']);
});

test("nothing counts as deleted while the cluster's identity cannot be checked", async () => {
  const { list, existing, context } = await withTwoObjects();
  context.verifyCluster.mockResolvedValueOnce(failed('unreachable'));

  expect(await list(page(20))).toMatchObject({ reason: 'unreachable' });
  expect(await existing()).toEqual(['a', 'b']);
});

test('after a list with no version, an object counts as deleted only if a read confirms it', async () => {
  const { list, existing, cluster } = await withTwoObjects();
  cluster.get.mockImplementation(async (_info, { name }) =>
    name === 'a' ? { type: 'found', object: a } : { type: 'absent' },
  );

  await list(page(''));

  expect(await existing()).toEqual(['a']);
});

test('an object whose version has gone back starts a new epoch', async () => {
  const { list, entries } = await withTwoObjects();

  await list(page(20, [configMap('a', 3), b]));

  expect(await entries('epoch-started')).toMatchObject([
    { detail: expect.stringContaining('from version 5 to 3') },
  ]);
});
