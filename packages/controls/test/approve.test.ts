import { MARKS } from '@sexton/model';
import { expect, test } from 'vitest';
import { GivenStore } from '../../../test/support/given-store.ts';
import { controlsFrom } from '../src/controls.ts';

/** The rule `r` wants to delete `d`, and its budget allows nothing. */
const overBudget = () => new GivenStore({ budget: { max: 0, per: '10m' } }).orphaned().plan();
const addDependent = (given: GivenStore) =>
  given.see('ServiceAccount', {
    namespace: 'apps',
    name: 'child',
    uid: 'child',
    ownerReferences: [{ apiVersion: 'v1', kind: 'ConfigMap', name: 'd', uid: 'd' }],
  });

async function controlsOf(given: GivenStore) {
  return controlsFrom((await given.save()).store, given.time, 'store');
}

test('a proposal lists what the budget holds, and changes nothing', async () => {
  const given = overBudget();

  expect(await (await controlsOf(given)).propose({ rule: 'r' })).toMatchObject({
    items: [{ uid: 'd', rule: 'r', holds: ['budget'] }],
    refused: [],
  });
  expect((await given.store.head()).position).toBe(given.position);
});

test('approving a proposal records the approval, and the object is not proposed again', async () => {
  const given = overBudget();
  const controls = await controlsOf(given);

  const approval = await controls.approve(await controls.propose({ uids: ['d'] }), 'alice');

  expect(approval).toMatchObject({ position: given.position + 1, approved: [{ uid: 'd' }], skipped: [] });
  expect(await controls.propose({ uids: ['d'] })).toMatchObject({
    items: [],
    refused: [{ reason: 'approved' }],
  });
});

test.each([
  ['the whole item', (item) => item],
  ['only the digest of the radius', (item) => ({ ...item, blastRadius: null })],
  ['no radius at all', ({ uid, rule, decision }) => ({ uid, rule, decision })],
])(
  'an object that gained a dependent after the proposal is skipped, if the approval has %s',
  async (_, send) => {
    const given = overBudget();
    const controls = await controlsOf(given);
    const { items } = await controls.propose({ rule: 'r' });

    await addDependent(given).save();

    expect(await controls.approve({ items: items.map(send), resets: [] }, 'alice')).toMatchObject({
      position: null,
      approved: [],
      skipped: [{ uid: 'd' }],
    });
  },
);

test('an approval of any other decision than the current one is skipped', async () => {
  const controls = await controlsOf(overBudget());
  const [item] = (await controls.propose({ rule: 'r' })).items;

  expect(
    await controls.approve({ items: [{ ...item, decision: item.decision - 1 }], resets: [] }, 'alice'),
  ).toMatchObject({
    position: null,
    skipped: [{ uid: 'd' }],
  });
});

test('an approval cannot release an object with a keep mark', async () => {
  const given = new GivenStore()
    .trigger()
    .downstream({ [MARKS.keep]: 'true' })
    .gone()
    .read()
    .plan();

  expect(await (await controlsOf(given)).propose({ uids: ['d'] })).toMatchObject({
    items: [],
    refused: [{ uid: 'd', reason: 'keep' }],
  });
});

test.each([
  [{}, 'Give either a rule, or the uids of objects.'],
  [{ rule: 'r', uids: ['d'] }, 'Give either a rule, or the uids of objects.'],
  [{ rule: 'other' }, 'There is no rule named "other".'],
  [{ rule: 'trial' }, 'The rule trial is not enforced'],
  [{ uids: ['nothing'] }, 'The log has no object with the uid "nothing".'],
])('a proposal for %j is refused', async (query, message) => {
  const controls = await controlsOf(overBudget().rule({ mode: 'DryRun' }, 'trial'));

  await expect(controls.propose(query)).rejects.toThrow(message);
});
