import { closedGate } from '@sexton/guards';
import { MARKS } from '@sexton/model';
import { expect, test } from 'vitest';
import { Given, TRIGGER } from '../../../test/support/given.ts';
import { testVerdicts } from '../../../test/support/verdict-table.ts';
import { decide } from '../src/cleanup/decide.ts';

const NAME_ONLY = { [MARKS.triggerUid]: undefined };
const EXPIRING = { when: { expired: { after: '1h' } } };
const BRIEF = { when: { expired: { after: '5s' } } };
const withGrace = (spec = {}) => new Given({ grace: '60s', ...spec });
const matching = (match) => new Given({ ...EXPIRING, match: { kinds: ['ConfigMap'], ...match } }).after(3600);
const orphanWith = (annotations, metadata?) =>
  new Given().trigger().downstream(annotations, metadata).gone().read();

const CASES = {
  'a trigger that the log saw': [
    ['lives', new Given().trigger().downstream(), 'none trigger-alive'],
    ['is gone', new Given().trigger().downstream().gone(), 'wait confirming'],
    ['is gone, and a read agrees', orphanWith({}), 'delete trigger-gone'],
    [
      'is gone, in a dry run',
      new Given({ mode: 'DryRun' }).trigger().downstream().gone().read(),
      'dry-run trigger-gone',
    ],
    [
      'is gone, and the read fails',
      new Given().trigger().downstream().gone().read('failed'),
      'hold trigger-unreadable',
    ],
    [
      'is gone, and the only read began before that',
      new Given().trigger().downstream().gone().read('absent', null, 9),
      'wait confirming',
    ],
    [
      'is gone, and the read is older than the link',
      new Given().trigger().gone().read().downstream(),
      'wait confirming',
    ],
    [
      'is back with a new uid',
      new Given().trigger().downstream().gone().trigger('t2'),
      'hold trigger-replaced',
    ],
    [
      'is back with a new uid, as only a read shows',
      new Given().trigger().downstream().gone().read('present', 't2'),
      'hold trigger-replaced',
    ],
    [
      'came back and went again',
      new Given().trigger().downstream().gone().read('present', 't2').trigger('t2').gone('t2'),
      'wait confirming',
    ],
    ['is gone, of a kind that is blind', orphanWith({}).coverage(TRIGGER.kind, 'blind'), 'hold kind-blind'],
    [
      'lives, of a kind that is blind',
      new Given().trigger().downstream().coverage(TRIGGER.kind, 'blind'),
      'none trigger-alive',
    ],
    [
      'is gone, of a kind no longer watched',
      orphanWith({}).coverage(TRIGGER.kind, 'unwatched'),
      'hold trigger-kind-unwatched',
    ],
    ['is gone, and was named without a uid', orphanWith(NAME_ONLY), 'delete trigger-gone'],
    [
      'died before a downstream that names no uid was made',
      new Given()
        .trigger()
        .gone()
        .after(9)
        .downstream(NAME_ONLY, { creationTimestamp: '2030-01-01T00:00:09Z' })
        .read(),
      'hold trigger-never-seen',
    ],
    [
      'is gone, and has a lookalike kind',
      orphanWith({}).watch('ServiceAccount.example.com'),
      'delete trigger-gone',
    ],
    ['is back, and was named without a uid', orphanWith(NAME_ONLY).trigger('t2'), 'none trigger-alive'],
  ],
  'a trigger that the log never saw': [
    ['is asked for first', new Given().downstream(), 'wait trigger-unseen'],
    ['is found by the read', new Given().downstream().read('present', 't1'), 'none trigger-alive'],
    [
      'was found, before a gap',
      new Given().downstream().read('present', 't1').coverage(TRIGGER.kind, 'live'),
      'wait trigger-unseen',
    ],
    [
      'may be of a lookalike kind',
      new Given().kind('ServiceAccount.example.com').downstream().read(),
      'hold trigger-kind-unknown',
    ],
    [
      'is said to be of the core kind',
      new Given()
        .watch('ServiceAccount.example.com')
        .downstream({ [MARKS.triggerKind]: 'ServiceAccount.v1' })
        .read(),
      'delete trigger-gone',
    ],
    ['is not found', new Given().downstream().read(), 'delete trigger-gone'],
    ['is named without a uid', new Given().downstream(NAME_ONLY).read(), 'hold trigger-never-seen'],
    [
      'is named by a restored object',
      new Given().downstream({}, { labels: { 'velero.io/restore-name': 'x' } }).read(),
      'hold restored-from-backup',
    ],
  ],
  'a link that': [
    ['is absent', new Given().downstream({}, { annotations: {} }), 'nothing'],
    ['has an empty uid', orphanWith({ [MARKS.triggerUid]: '' }), 'hold link-invalid'],
    [
      'has an unfilled template as its uid',
      orphanWith({ [MARKS.triggerUid]: '{{ .uid }}' }),
      'hold link-invalid',
    ],
    ['has no name', orphanWith({ [MARKS.triggerName]: undefined }), 'hold link-invalid'],
    ['has a path as its name', orphanWith({ [MARKS.triggerName]: '../x' }), 'hold link-invalid'],
    ['has the uid of another object', orphanWith({ [MARKS.triggerName]: 'other' }), 'hold link-invalid'],
    ['has an unknown kind', orphanWith({ [MARKS.triggerKind]: 'Gadget' }), 'hold trigger-kind-unknown'],
    [
      'has an ambiguous kind',
      orphanWith({ [MARKS.triggerKind]: 'Gadget' })
        .kind('Gadget.a.io')
        .kind('Gadget.b.io'),
      'hold trigger-kind-unknown',
    ],
    [
      "leaves the namespace to be the object's own",
      orphanWith({ [MARKS.triggerNamespace]: undefined }, { namespace: 'owners' }),
      'delete trigger-gone',
    ],
  ],
  'an orphan that': [
    ['is marked to be kept', orphanWith({ [MARKS.keep]: 'true' }), 'hold keep'],
    ['is marked in other words', orphanWith({ [MARKS.keep]: 'Yes' }), 'hold keep'],
    ['is marked by a label', orphanWith({}, { labels: { [MARKS.keep]: 'true' } }), 'hold keep'],
    ['is marked not to be kept', orphanWith({ [MARKS.keep]: 'false' }), 'delete trigger-gone'],
    ['is terminating', orphanWith({}, { deletionTimestamp: '2030-01-01T00:00:00Z' }), 'nothing'],
    ['is of a kind that is blind', orphanWith({}).coverage('ConfigMap', 'blind'), 'hold kind-blind'],
    [
      'has a rule from a cluster whose rules are blind',
      orphanWith({}).rule({}, 'r', 'cluster').coverage('CleanupRule.sexton.dev', 'blind'),
      'hold kind-blind',
    ],
    [
      'has lost its rule',
      new Given().orphaned().record({ type: 'rule-removed', name: 'r' }),
      'none rule-removed',
    ],
    [
      'has left the watched namespaces',
      new Given().orphaned().coverage('ConfigMap', 'unwatched'),
      'none out-of-view',
    ],
    [
      'is from before a restore',
      new Given().orphaned().record({ type: 'epoch-started', detail: '' }),
      'none new-epoch',
    ],
    [
      'is seen again after a restore, with only old evidence',
      new Given()
        .orphaned()
        .record({ type: 'epoch-started', detail: '' })
        .downstream()
        .coverage(TRIGGER.kind, 'live'),
      'wait trigger-unseen',
    ],
  ],
  'a grace period that': [
    ['is running', withGrace().trigger().downstream().gone().after(59).read(), 'wait grace'],
    [
      'is over, with a read from within it',
      withGrace().trigger().downstream().gone().after(59).read().after(1),
      'wait confirming',
    ],
    [
      'is over, with a read from after it',
      withGrace().trigger().downstream().gone().after(60).read(),
      'delete trigger-gone',
    ],
    [
      'outlasts a change to the object',
      withGrace().trigger().downstream().gone().plan().after(60).downstream().read(),
      'delete trigger-gone',
    ],
    [
      'starts again when the rule is edited',
      withGrace().trigger().downstream().gone().after(60).read().plan().rule({ grace: '61s' }),
      'wait grace',
    ],
    [
      "starts again when the trigger's successor goes",
      withGrace().trigger().downstream().gone().trigger('t2').plan().after(99).gone('t2').read(),
      'wait grace',
    ],
    [
      'does not run while the condition fails',
      withGrace({ match: { kinds: ['cm'], condition: 'object.done' } })
        .orphaned()
        .after(99)
        .downstream({}, {}, { done: true })
        .read(),
      'wait grace',
    ],
    [
      'starts at the first read of an unseen trigger',
      withGrace().downstream().after(600).read(),
      'wait grace',
    ],
    [
      'starts when an old object comes into scope',
      withGrace(EXPIRING).after(9000).downstream(),
      'wait grace',
    ],
    [
      'starts at expiry, whatever changes then',
      withGrace(EXPIRING).downstream().plan().after(3660).downstream(),
      'delete expired',
    ],
  ],
  'an age that': [
    ['is not reached', new Given(EXPIRING).downstream().after(3599), 'none not-expired'],
    ['is reached', new Given(EXPIRING).downstream().after(3600), 'delete expired'],
    [
      'cannot be read',
      new Given(EXPIRING).downstream({}, { creationTimestamp: '2030-02-31T00:00:00Z' }),
      'hold age-unknown',
    ],
  ],
  'a match on': [
    ['a namespace pattern', matching({ namespaces: ['a*p*s'] }).downstream(), 'delete expired'],
    ['another namespace', matching({ namespaces: ['app', 'apps*s'] }).downstream(), 'nothing'],
    [
      'a label that is missing',
      matching({ selector: { matchLabels: { constructor: 'x' } } }).downstream(),
      'nothing',
    ],
    [
      'NotIn, with no such label',
      matching({
        selector: { matchExpressions: [{ key: 'a', operator: 'NotIn', values: ['b'] }] },
      }).downstream(),
      'delete expired',
    ],
    [
      'In, with another value',
      matching({ selector: { matchExpressions: [{ key: 'a', operator: 'In', values: ['b'] }] } }).downstream(
        {},
        { labels: { a: 'c' } },
      ),
      'nothing',
    ],
    [
      'integer arithmetic',
      matching({ condition: 'object.n + 1 == 3' }).downstream({}, {}, { n: 2 }),
      'delete expired',
    ],
    ['a false condition', matching({ condition: 'has(object.data)' }).downstream(), 'nothing'],
    [
      'a condition that fails',
      matching({ condition: 'object.data.x == 1' }).downstream(),
      'hold condition-error',
    ],
    [
      'a condition that is no boolean',
      matching({ condition: 'object.kind' }).downstream(),
      'hold condition-error',
    ],
    [
      'a redacted value',
      matching({ condition: "object.env.TOKEN != 'x'" }).downstream({}, {}, { env: { TOKEN: 'x' } }),
      'hold condition-redacted',
    ],
    [
      'a redacted value, through its parent',
      matching({ condition: "object.env != {'TOKEN': 'x'}" }).downstream({}, {}, { env: { TOKEN: 'x' } }),
      'hold condition-redacted',
    ],
    [
      'the neighbour of a redacted value',
      matching({ condition: "object.env.A == 'b'" }).downstream({}, {}, { env: { TOKEN: 'x', A: 'b' } }),
      'delete expired',
    ],
  ],
};

testVerdicts(CASES);

test.each([
  ['nothing is in the way', new Given().orphaned(), undefined],
  ['another attempt is open', new Given().orphaned().attempt(), 'attempt-open'],
  ['a retry is not yet due', new Given().orphaned().attempt().outcome('failed', 'forbidden'), 'backing-off'],
  ['the read has grown old', new Given().orphaned().after(31), 'read-stale'],
  [
    'the watch has been broken since the read',
    new Given().orphaned().coverage(TRIGGER.kind, 'live'),
    'read-stale',
  ],
  [
    "the object's watch has been resumed across a break",
    new Given().orphaned().coverage('ConfigMap', 'live', true),
    'target-unverified',
  ],
  [
    'it has been seen since that break',
    new Given().orphaned().coverage('ConfigMap', 'live', true).downstream(),
    undefined,
  ],
  [
    'the watcher has left',
    new Given().orphaned().record({ type: 'leader-resigned', role: 'watcher' }),
    'watcher-down',
  ],
  ['the watcher has gone quiet', new Given().after(91).orphaned(), 'watcher-down'],
  ["the trigger's kind is catching up", new Given().orphaned().coverage(TRIGGER.kind, 'syncing'), 'syncing'],
  [
    'an expiry has not been checked against the clock',
    new Given(BRIEF).downstream().clock().after(5).plan(),
    'clock-unchecked',
  ],
  ['it has', new Given(BRIEF).downstream().after(5).plan().clock(), undefined],
])('the gate before an attempt, when %s', (_, given, reason) => {
  const { view, now } = reason === 'watcher-down' ? given : given.heartbeat();
  expect(closedGate(view, decide(view, 'd', now)[0], now)?.reason).toBe(reason);
});
