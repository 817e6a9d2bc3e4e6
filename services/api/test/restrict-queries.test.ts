import { CLEANUP_RULE } from '@sexton/model';
import { queriesOn } from '@sexton/protocol';
import { expect, test } from 'vitest';
import { GivenStore } from '../../../test/support/given-store.ts';
import { queriesFor } from '../src/access/restrict-queries.ts';
import { WITHHELD } from '../src/access/withheld.ts';
import { rightsOf } from './callers.ts';

/** `mine` was deleted in `apps` and `theirs` in `shop`. A rule is about to delete `apps/d`, whose trigger is elsewhere. */
async function queriesWith(...grants: string[]) {
  const given = new GivenStore().deleted(['mine']).deleted(['theirs'], 'shop').orphaned();
  return queriesFor(
    await rightsOf(given, grants),
    queriesOn(given.store, given.time),
    given.store,
    given.time,
  );
}
const namesIn = ({ items }) => items.map(({ name }) => name);
const IN_APPS = 'get configmaps apps';

test('the viewer role sees everything, but needs a separate right to export', async () => {
  const queries = await queriesWith('get records');

  expect(namesIn(await queries.deletions({}))).toEqual(['d', 'owner', 'theirs', 'mine']);
  await expect(queries.export()).rejects.toMatchObject({ kind: 'forbidden' });
});

test("lists and counts have only the caller's objects, and say that they are restricted", async () => {
  const queries = await queriesWith(IN_APPS);
  const page = await queries.deletions({});

  expect(namesIn(page)).toEqual(['d', 'mine']);
  expect(page.unseen.map(({ code }) => code)).toContain('restricted');
  expect(namesIn(await queries.transitions({ after: 0 }))).toEqual(['mine', 'd']);
  expect((await queries.timeline({})).slices.map(({ counts }) => counts)).toEqual([
    { observed: 1, pending: 1 },
  ]);
});

test('pages are filled from visible objects alone', async () => {
  const queries = await queriesWith(IN_APPS);
  const first = await queries.deletions({ limit: 1 });

  expect(namesIn(first)).toEqual(['d']);
  expect(await queries.deletions({ limit: 1, cursor: first.next })).toMatchObject({
    items: [{ name: 'mine' }],
    next: null,
  });
});

test('a reason that names a hidden trigger is withheld', async () => {
  const reasonFor = async (grant) =>
    (await (await queriesWith(grant)).deletions({ rule: 'r' })).items[0].detail;

  expect(await reasonFor('get records')).toContain('owners/owner');
  expect(await reasonFor(IN_APPS)).toBe(WITHHELD);
});

test.each(['why', 'history', 'tree', 'family', 'restore'])(
  '%s gives the same error for a hidden object as for one that never existed',
  async (name) => {
    const queries = await queriesWith(IN_APPS);
    const errorFor = (object) => queries[name]({ object }).catch(({ kind, message }) => ({ kind, message }));

    expect(await errorFor('configmap/theirs')).toMatchObject({ kind: 'not-found' });
    expect(await errorFor('configmap/theirs')).toEqual(await errorFor('configmap/never'));
    await expect(queries[name]({ object: 'configmap/mine' })).resolves.toHaveProperty('unseen');
  },
);

test.each(['replay', 'backtest'])('%s needs the viewer role', async (name) => {
  await expect((await queriesWith(IN_APPS))[name]({ files: [] })).rejects.toThrow('get records.sexton.dev');
});

test('rules are listed only with the right to get their kind', async () => {
  const given = new GivenStore().kind(CLEANUP_RULE);
  const rulesWith = async (grant) => {
    const queries = await queriesFor(
      await rightsOf(given, [grant]),
      queriesOn(given.store, given.time),
      given.store,
      given.time,
    );
    return namesIn(await queries.rules());
  };

  expect([await rulesWith(IN_APPS), await rulesWith('get cleanuprules')]).toEqual([[], ['r']]);
});

test('a mechanism, a blocker and a top owner name nothing that is hidden', async () => {
  const given = new GivenStore().watch('Secret');
  const helm = { 'meta.helm.sh/release-name': 'shop', 'meta.helm.sh/release-namespace': 'apps' };
  const leaving = (...finalizers) => ({ deletionTimestamp: '2030-01-01T00:00:00Z', finalizers });
  const owner = (kind, name) => ({
    ownerReferences: [{ apiVersion: 'v1', kind, name, uid: name, blockOwnerDeletion: true }],
  });
  const see = (kind, name, metadata = {}) =>
    given.see(kind, { namespace: 'apps', name, uid: name, ...metadata });
  see('ConfigMap', 'dropped', { annotations: helm });
  see('Secret', 'sh.helm.release.v1.shop.v2', {
    uid: 'hidden-release',
    labels: { name: 'shop', status: 'pending-upgrade', version: '2' },
  });
  given.removed('dropped');
  see('ConfigMap', 'waiting', leaving('foregroundDeletion'));
  see('ServiceAccount', 'hidden-dependent', {
    ...owner('ConfigMap', 'waiting'),
    ...leaving('example.com/hidden-hold'),
  });
  see('ServiceAccount', 'hidden-owner');
  see('ConfigMap', 'owned', owner('ServiceAccount', 'hidden-owner'));
  const answersFor = async (grant) => {
    const queries = await queriesFor(
      await rightsOf(given, [grant]),
      queriesOn(given.store, given.time),
      given.store,
      given.time,
    );
    const whys = ['dropped', 'waiting'].map((object) => queries.why({ object }));
    return Promise.all([...whys, queries.stuck({ for: '0s' }), queries.changes({})]);
  };

  for (const answer of await answersFor('get records')) expect(JSON.stringify(answer)).toContain('hidden-');
  const restricted = await answersFor(IN_APPS);
  expect(JSON.stringify(restricted)).not.toContain('hidden-');
  expect(restricted).toMatchObject([
    { mechanism: 'helm', mechanismDetail: null },
    {},
    { items: [{ name: 'waiting' }] },
    {},
  ]);
});

test("a search by name finds only the caller's objects, and the status says who asks", async () => {
  const queries = await queriesWith(IN_APPS);

  expect(namesIn(await queries.search({ name: 'I' }))).toEqual(['mine']);
  expect(namesIn(await (await queriesWith('get records')).search({ name: 'I' }))).toEqual(['theirs', 'mine']);
  expect((await queries.status()).caller).toEqual({
    username: 'alice',
    mayViewAll: false,
    mayViewRules: false,
    mayPause: false,
  });
});
