import { FINALIZER, MARKS } from '@sexton/model';
import { describe, expect, test } from 'vitest';
import { cel, GivenGeneration, template } from '../../../test/support/given-generation.ts';
import { decide } from '../src/cleanup/decide.ts';

const given = (spec?) => new GivenGeneration(spec);
const settled = (spec?) => given(spec).inPlace();
const OTHER_TIER = { labels: { tier: 'other' } };
const KEPT = { annotations: { [MARKS.keep]: 'true' } };
const BY_COLOUR = {
  generate: [template({ name: cel("trigger.metadata.labels.colour == 'red' ? 'd' : 'e'") })],
};
const OWNED = (uid) => ({
  ownerReferences: [{ apiVersion: 'v1', kind: 'ServiceAccount', name: 'x', uid, controller: true }],
});
const SELF = { match: { kinds: ['ServiceAccount', 'ConfigMap'] }, generate: [template({}, { data: {} })] };

/** Each row is a name, a log, the writes for the trigger, and the verdict on deleting the downstream. */
const CASES = {
  'the finalizer comes first': [
    ['a new trigger', given().team({ finalizers: [] }), 'finalize, wait finalizer-first'],
    [
      'a reply is not yet the watch',
      given().team({ finalizers: [] }).send().reply(),
      'finalize, wait finalizer-first',
    ],
    ['it is confirmed', given().team(), 'in-place, create'],
    ['a trigger deleted before it', given().terminating({ finalizers: ['example.com/x'] }), 'nothing'],
    ['it was stripped', settled().team({ finalizers: [] }), 'finalize, in-place'],
    [
      'a release with no reply may have taken it',
      given().team().plan().removeRule().send().reply('no-reply').generating(),
      'finalize, wait finalizer-first',
    ],
    ['a dry run', given({ mode: 'DryRun' }).team({ finalizers: [] }), 'dry-run matched, dry-run missing'],
    ['a pause', given().team().pause(), 'in-place, hold paused'],
  ],
  'a create is never lost': [
    ['its reply has come, and not its event', given().team().send().reply(), 'in-place, wait unconfirmed'],
    [
      'its event has come, and no reply',
      given().team().send().reply('no-reply').shown(),
      'in-place, in-place',
    ],
    ['neither has', given().team().send().reply('no-reply'), 'in-place, create'],
    [
      'both events came before the reply',
      given().team().send().shown().gone('d').reply(),
      'in-place, create',
    ],
    [
      'it may have come and gone in a gap',
      given().team().send().reply().after(30),
      'in-place, look unconfirmed',
    ],
    ['and a read says that it did', given().team().send().reply().after(30).lookAtName(), 'in-place, create'],
    [
      'it may yet land',
      given().team().send().reply('no-reply').terminating().lookAtName(),
      'wait downstreams-remain, wait unconfirmed',
    ],
    [
      'it no longer can',
      given().team().send().reply('no-reply').terminating().after(30).lookAtName(),
      'release',
    ],
    ['it was refused', given().team().send().reply('forbidden').terminating(), 'release'],
    [
      'it lands after all',
      given().team().send().reply('no-reply').after(30).lookAtName().gone().shown().read(),
      'nothing',
      'delete trigger-gone',
    ],
  ],
  'only what Sexton made is its own': [
    ['a name that is taken', given().team().downstream(), 'in-place, hold name-taken'],
    ['a copy in its place', settled().gone('d').shown({ uid: 'copy' }), 'in-place, hold name-taken'],
    [
      'its token under another name',
      given().team().send().reply('no-reply').shown({ name: 'e' }).terminating(),
      'wait downstreams-remain, wait unconfirmed',
    ],
    ['a second rule wants it', settled().generating({}, 'h'), 'in-place, in-place, hold name-taken'],
    ['a finalizer that no rule here has asked for', given().terminating(OTHER_TIER), 'nothing'],
  ],
  'a downstream follows': [
    [
      'defaults and the fields of others',
      settled().shown({ labels: { a: 'b' } }, { data: { colour: 'red', theirs: 'x' } }),
      'in-place, in-place',
    ],
    ['an edit of its own field', settled().shown({}, { data: { colour: 'blue' } }), 'in-place, update'],
    ['a change of the trigger', settled().team({ labels: { colour: 'blue' } }), 'in-place, update'],
    [
      'a no-op update of the trigger and the rule',
      settled().team().generating({ grace: '1s' }),
      'in-place, in-place',
    ],
    [
      'a field that leaves the template',
      settled().generating({ generate: [template({}, { data: {} })] }),
      'in-place, update',
    ],
    ['its deletion', settled().gone('d'), 'in-place, create'],
    ['a namespace that is missing', given().watch('Namespace').team(), 'in-place, wait namespace-missing'],
    [
      'a place from which it could not be deleted',
      given({ generate: [template({ namespace: 'kube-system' })] }).team(),
      'in-place, hold protected',
    ],
    ['a kind that is blind', settled().coverage('ConfigMap', 'blind'), 'in-place, hold kind-blind'],
  ],
  'a downstream goes': [
    ['with its trigger', settled().terminating(), 'wait downstreams-remain', 'delete trigger-terminating'],
    ['and then the finalizer does', settled().terminating().gone('d'), 'release'],
    ['with a trigger that vanished', settled().gone().plan().read(), 'nothing', 'delete trigger-gone'],
    [
      'with one whose name is taken again',
      settled().gone().team({ uid: 't2' }).plan().read('present', 't2'),
      'nothing',
      'delete trigger-gone',
    ],
    [
      'when the trigger stops matching',
      settled().team(OTHER_TIER),
      'wait downstreams-remain',
      'delete trigger-unmatched',
    ],
    [
      'but not if it matches again in time',
      settled({ grace: '1m' }).team(OTHER_TIER).plan().team(),
      'in-place, in-place',
      'none wanted-again',
    ],
    [
      'when its name is no longer yielded',
      settled(BY_COLOUR).team({ labels: { colour: 'blue' } }),
      'in-place, create',
      'delete not-generated',
    ],
    [
      'with its rule, if that says so',
      settled({ onRuleDelete: 'Delete' }).removeRule(),
      'release',
      'delete rule-deleted',
    ],
    [
      'but only with an approval, if the rule has gone missing',
      settled({ onRuleDelete: 'Delete' }).removeRule('not-loaded'),
      'release',
      'hold rule-missing',
    ],
    ['and otherwise not', settled().removeRule().terminating(), 'release'],
    ['nor once the rule is back', settled().removeRule().gone().generating().read(), 'nothing'],
    [
      'unless its trigger still wanted it then',
      settled().removeRule().generating().plan().terminating(),
      'wait downstreams-remain',
      'delete trigger-terminating',
    ],
  ],
  'the guards hold it, and the finalizer with it': [
    ['a pause', settled().pause().terminating(), 'wait downstreams-remain', 'hold paused'],
    [
      'the budget',
      settled({ budget: { max: 0 } })
        .terminating()
        .plan(),
      'wait downstreams-remain',
      'hold budget',
    ],
    [
      'protection',
      settled()
        .settings({ protect: ['ConfigMap'] })
        .terminating(),
      'wait downstreams-remain',
      'hold protected',
    ],
    [
      'a controller',
      settled().shown(OWNED('other')).terminating(),
      'wait downstreams-remain',
      'hold controller-owned',
    ],
    [
      'which is not the trigger',
      settled().shown(OWNED('t1')).terminating(),
      'wait downstreams-remain',
      'delete trigger-terminating',
    ],
    ['a keep mark lets it go instead', settled().shown(KEPT).terminating(), 'release', 'none let-go'],
    ['for good', settled().shown(KEPT).terminating().plan().shown(), 'release'],
    [
      'a dry run releases the trigger',
      settled().generating({ mode: 'DryRun' }).terminating(),
      'release',
      'dry-run trigger-terminating',
    ],
  ],
  'a rule that cannot go on changes nothing': [
    [
      'a placeholder fails',
      settled().team({ labels: { colour: undefined } }),
      'wait downstreams-remain, hold template-failed',
    ],
    [
      'a condition fails',
      settled().generating({ match: { kinds: ['ServiceAccount'], condition: 'object.nothing' } }),
      'wait downstreams-remain, hold template-failed',
    ],
    [
      'two templates yield one name',
      given({ generate: [template(), template()] }).team({ finalizers: [] }),
      'hold template-failed',
    ],
  ],
};

describe.each(Object.entries(CASES))('%s', (_, rows) => {
  test.each(rows)('%s', (_name, log, writes, verdict = 'nothing') => {
    expect([log.writesFor(), log.verdict]).toEqual([writes, verdict]);
    log.plan().plan();
    expect(['t1', 'd'].flatMap((uid) => log.due(uid))).toEqual([]);
  });
});

test('a rule stops at its own downstream, and at one that came of it through another rule', () => {
  expect(settled(SELF).writesFor('d')).toBe('hold loop');

  const back = {
    match: { kinds: ['ConfigMap'] },
    generate: [
      { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'again', labels: { tier: 'team' } } },
    ],
  };
  const log = settled()
    .generating(back, 'h')
    .shown({ finalizers: [FINALIZER] })
    .send('d')
    .reply('done', 's');
  log.see('ServiceAccount', { ...JSON.parse(log.sent.manifest).metadata, uid: 's' }).plan();
  expect(log.view.rows('writes', 's')).toMatchObject([
    { reason: 'loop', detail: expect.stringContaining('g → h → g') },
  ]);
});

test("a finalizer's patch names no entry but Sexton's own", () => {
  const patchOf = (log) => JSON.parse(log.send().sent.patch);
  expect(patchOf(given().team({ finalizers: ['a/b'] }))).toEqual([
    { op: 'add', path: '/metadata/finalizers/-', value: FINALIZER },
  ]);
  expect(patchOf(given().terminating({ finalizers: ['a/b', FINALIZER, 'c/d'] }))).toEqual([
    { op: 'test', path: '/metadata/finalizers/1', value: FINALIZER },
    { op: 'remove', path: '/metadata/finalizers/1' },
  ]);
});

test('a patch that failed holds up only the same patch', () => {
  const log = settled()
    .shown({}, { data: { colour: 'blue' } })
    .send()
    .reply('invalid')
    .plan();
  const state = () => log.view.rows('writes', 't1').find(({ verb }) => verb === 'update').state;
  expect(state()).toBe('failing');
  log.shown({}, { data: {} }).plan();
  expect(state()).toBe('pending');
});

test('the first decider deleted what a missing rule had made', () => {
  const { view, now } = settled({ onRuleDelete: 'Delete' }).removeRule('unseen');
  expect([1, 2].map((decider) => decide(view, 'd', now, decider)[0].reason)).toEqual([
    'rule-deleted',
    'rule-missing',
  ]);
});
