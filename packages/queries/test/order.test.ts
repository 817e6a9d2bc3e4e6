import { expect, test } from 'vitest';
import { GivenCascade, RESTARTED_AT, STOPPED_AT } from '../../../test/support/given-cascade.ts';
import { explain, listDeletions, readFamily, readTree } from '../src/index.ts';

const GAP = { from: STOPPED_AT, to: RESTARTED_AT };
const IN_GAP = '2030-01-01T00:05:00.000Z';
const WEB = { apiGroup: 'apps', resource: 'deployments', name: 'web' };

async function ask(query, given: GivenCascade, input) {
  return query((await given.save()).store, given.time, input);
}

/** Every step after the objects were first seen. */
async function stepsOf(given: GivenCascade, object = 'a') {
  const { frames } = await ask(readFamily, given, { object });
  return frames
    .filter(({ state }) => state !== 'alive')
    .map(({ uid, state, summary }) => (state ? `${uid} ${state}` : summary))
    .join(', ');
}

const OWNER_FIRST = 'web gone, rs gone, a gone, b gone';

test.each<[string, (given: GivenCascade) => GivenCascade, string]>([
  [
    'watches deliver the Pods first',
    (given) => given.events({ a: 103, b: 104, rs: 102, web: 101 }),
    OWNER_FIRST,
  ],
  [
    'watches resume after a restart',
    (given) => given.restart().events({ rs: 102, a: 103, b: 104, web: 101 }),
    OWNER_FIRST,
  ],
  ['lists find them all missing', (given) => given.restart().missing('a', 'b', 'rs', 'web'), OWNER_FIRST],
  [
    'one kind is listed and the others resume',
    (given) => given.restart().missing('a', 'b').after(1).events({ rs: 102, web: 101 }),
    OWNER_FIRST,
  ],
  [
    'an event follows an inferred absence',
    (given) => given.restart().missing('web').events({ a: 100, web: 101 }),
    'a gone, web gone',
  ],
  [
    'a Pod really went before its owners',
    (given) => given.events({ web: 102, rs: 103, a: 101, b: 104 }),
    'a gone, web gone, rs gone, b gone',
  ],
  [
    'a Pod went before the gap in which its owners did',
    (given) => given.events({ a: 101 }).restart().missing('b', 'rs', 'web'),
    'a gone, web gone, rs gone, b gone',
  ],
  [
    'the deletion is in the foreground',
    (given) =>
      given
        .terminating('web', 101)
        .events({ web: 106, a: 103, b: 104 })
        .terminating('rs', 102)
        .events({ rs: 105 }),
    'web terminating, rs terminating, a gone, b gone, rs gone, web gone',
  ],
  [
    'a foreground deletion ends in a gap',
    (given) => given.terminating('web', 101).terminating('rs', 102).restart().missing('web', 'rs', 'a', 'b'),
    'web terminating, rs terminating, a gone, b gone, rs gone, web gone',
  ],
  [
    'a Namespace is reported before its contents',
    (given) =>
      given.restart().terminating('apps', 100, []).events({ apps: 105, a: 103, b: 104, web: 101, rs: 102 }),
    `apps terminating, ${OWNER_FIRST}, apps gone`,
  ],
  [
    'versions start again after a restore',
    (given) =>
      given.events({ a: 900 }).record({ type: 'epoch-started', detail: '' }).events({ rs: 102, web: 101 }),
    'a gone, web gone, rs gone',
  ],
])('a family is told in causal order when %s', async (_, happen, expected) => {
  expect(await stepsOf(happen(new GivenCascade()))).toBe(expected);
});

test('a Namespace that lists find missing goes after its contents', async () => {
  const given = new GivenCascade().restart().missing('apps', 'a', 'b', 'rs', 'web');
  expect(await stepsOf(given, 'apps')).toBe(`${OWNER_FIRST}, apps gone`);
});

test.each([
  ['names the uid', { responseStatus: { code: 200, details: { uid: 'web' } } }],
  ['fits only by name and time', {}],
])('an audit event that %s starts the story, and gives the time of the request', async (_, more) => {
  const given = new GivenCascade().restart().events({ a: 103, b: 104, rs: 102, web: 101 });
  expect(await ask(explain, given, { object: 'web' })).toMatchObject({ requestedAt: null });
  const collector = 'system:serviceaccount:kube-system:generic-garbage-collector';
  given.audit('alice', IN_GAP, WEB, more).audit(collector, IN_GAP, { resource: 'pods', name: 'a', uid: 'a' });

  expect(await stepsOf(given)).toBe(`alice deleted Deployment.apps apps/web., ${OWNER_FIRST}`);
  expect(await ask(explain, given, { object: 'web' })).toMatchObject({ requestedAt: IN_GAP });
});

test('a request for a collection is told once', async () => {
  const given = new GivenCascade().events({ b: 102, a: 101 });
  given.audit('alice', given.now, { resource: 'pods' }, { verb: 'deletecollection' });
  expect(await stepsOf(given)).toBe('alice deleted Pod apps/a, among others of its kind., a gone, b gone');
});

test.each<[string, (given: GivenCascade) => GivenCascade, object | null]>([
  ['by a live watch', (given) => given.events({ a: 101 }), null],
  ['before a restart', (given) => given.events({ a: 101 }).restart(), null],
  ['by a watch that is catching up', (given) => given.restart().events({ a: 101 }).caughtUp(), GAP],
  ['by a watch that has caught up', (given) => given.restart().caughtUp().events({ a: 101 }), null],
  ['by a list', (given) => given.restart().missing('a'), GAP],
  [
    'after two restarts in a row',
    (given) => given.restart().restart().events({ a: 101 }),
    { from: STOPPED_AT, to: '2030-01-01T00:20:00.000Z' },
  ],
  ['while its kind is blind', (given) => given.coverage('Pod', 'blind').after(600).events({ a: 101 }), GAP],
  [
    'as its kind comes back in sight',
    (given) => given.coverage('Pod', 'blind').after(600).events({ a: 101 }).caughtUp(),
    GAP,
  ],
  [
    'while another kind is blind',
    (given) => given.coverage('Namespace', 'blind').after(600).events({ a: 101 }),
    null,
  ],
])('every answer gives the same bounds for a deletion that is found %s', async (_, happen, between) => {
  const given = happen(new GivenCascade());
  const why = await ask(explain, given, { object: 'a' });
  const told = [
    why,
    why.evidence.find(({ type }) => type === 'gone'),
    (await ask(listDeletions, given, { causes: true })).items[0],
    (await ask(readFamily, given, { object: 'a' })).frames.at(-1),
  ];
  expect(told.map((each) => each.between)).toEqual([between, between, between, between]);
});

test('the position that `tree` suggests still has the Pods that were recorded gone before their owner', async () => {
  const given = new GivenCascade().events({ a: 103, b: 104, rs: 102, web: 101 });
  const { unseen } = await ask(readTree, given, { object: 'web' });
  const [, at] = /--at (\d+)/.exec(unseen[0].message);
  const { nodes } = await ask(readTree, given, { object: 'web', at });
  expect(nodes.map(({ uid, state }) => `${uid} ${state}`)).toEqual([
    'web alive',
    'rs alive',
    'a alive',
    'b alive',
  ]);
});
