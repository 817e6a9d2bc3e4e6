import { expect, test } from 'vitest';
import { GivenStore } from '../../../test/support/given-store.ts';
import { APPS, rightsOf } from './callers.ts';

const WEB = { kind: 'ConfigMap', namespace: 'apps', name: 'web', uid: 'web' };
const given = () => new GivenStore().configMap('web');

test.each([
  ['get configmaps', true, true],
  ['get configmaps apps', true, true],
  ['get configmaps apps web', true, false],
  ['get configmaps apps other', false, false],
  ['get configmaps shop', false, false],
  ['get serviceaccounts', false, false],
  ['delete configmaps', false, false],
])(
  'with the right "%s", getting apps/web is %s, and seeing it in a list is %s',
  async (grant, mayGet, mayList) => {
    const rights = await rightsOf(given(), [grant]);

    expect([await rights.may('get', WEB), await rights.mayList(WEB)]).toEqual([mayGet, mayList]);
  },
);

test.each([
  ['was created again after the object', { ...APPS, createdAt: '2031-01-01T00:00:00.000Z' }],
  ['no longer exists', null],
])('if the Namespace %s, only a cluster-wide right covers the object', async (_, namespace) => {
  const mayGet = async (grant) => (await rightsOf(given(), [grant], namespace)).may('get', WEB);

  expect([await mayGet('get configmaps apps'), await mayGet('get configmaps')]).toEqual([false, true]);
});

test('counts leave out other namespaces, and the objects of an earlier Namespace of the same name', async () => {
  const log = given();
  const rights = await rightsOf(log, ['get configmaps apps'], {
    ...APPS,
    createdAt: '2031-01-01T00:00:00.000Z',
  });
  const scopes = ['apps', 'shop'].map((namespace) => ({ kind: 'ConfigMap', namespace }));

  const visible = await rights.visibleScopes(scopes);

  expect(scopes.map(visible.includes)).toEqual([true, false]);
  expect(await log.store.read(visible.excludedUids)).toEqual(['web']);
});

test("a missing right to one of Sexton's own actions is named in the error", async () => {
  const rights = await rightsOf(given(), ['update pauses']);

  await expect(rights.require('pause')).resolves.toBeUndefined();
  await expect(rights.require('export')).rejects.toThrow('alice may not get exports.sexton.dev');
});
