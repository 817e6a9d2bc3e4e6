import { Given } from '../../../test/support/given.ts';
import { testVerdicts } from '../../../test/support/verdict-table.ts';

const DAY = 86_400;
const WIDGET = 'Widget.example.com';

const map = (log, metadata = {}, rest = {}) =>
  log.see('ConfigMap', { namespace: 'apps', name: 'd', uid: 'd', ...metadata }, rest);
const mount = (log, uid = 'p') =>
  log.see(
    'Pod',
    { namespace: 'apps', name: uid, uid },
    { spec: { volumes: [{ configMap: { name: 'd' } }] } },
  );
const fresh = (metadata?) =>
  map(new Given({ when: { unused: { for: '7d' } } }).watch('Pod', WIDGET), metadata);
const abandoned = () => mount(fresh()).after(DAY).gone('p').plan();
const listed = (log, kind, namespace, members = [], failure = null) =>
  log.record({
    type: 'listed',
    namespace: `unrecorded:${namespace}`,
    startedAt: log.now,
    lists: [{ kind, members, failure }],
  });
const confirmed = (log, pods = [], failure = null) =>
  listed(listed(log.plan(), 'Pod', 'apps', pods, failure), WIDGET, '');
const unrecorded = (rest) => ({
  kind: 'Pod',
  namespace: 'apps',
  name: 'new',
  uid: 'new',
  ownerUids: [],
  ...rest,
});
const undiscovered = (group) =>
  abandoned()
    .record({ type: 'discovery', failures: [{ group, message: 'No.' }], version: null })
    .after(7 * DAY);
const abandonedSecret = () =>
  new Given({ match: { kinds: ['Secret'] }, when: { unused: { for: '7d' } } })
    .watch('Secret', 'Pod', WIDGET)
    .see('Secret', { namespace: 'apps', name: 'd', uid: 'd' })
    .see('Pod', { namespace: 'apps', name: 'p', uid: 'p' }, { spec: { imagePullSecrets: [{ name: 'd' }] } })
    .gone('p');
const hiding = (namespace) =>
  abandonedSecret()
    .see(WIDGET, { namespace, name: 'w', uid: 'w' }, { spec: { basicAuth: { secret: 'd' } } })
    .after(7 * DAY);
const listedAfterItsCrd = (seconds) => {
  const log = abandoned().after(6 * DAY);
  return log
    .see('CustomResourceDefinition.apiextensions.k8s.io', {
      name: 'gadgets.example.com',
      uid: 'crd',
      creationTimestamp: log.now,
    })
    .after(seconds)
    .watch('Gadget.example.com')
    .after(DAY);
};
const afterBreak = (state, resumed) =>
  abandoned()
    .after(6 * DAY)
    .coverage(WIDGET, state)
    .after(1)
    .coverage(WIDGET, 'live', resumed)
    .after(DAY);

const placeholder = ['$', '{has(object.metadata.labels) ? object.metadata.labels.app : null}'].join('');
const labelled = (log, uid, app = 'web', namespace = 'apps') =>
  log.see('Pod', { namespace, name: uid, uid, labels: { app } });
const selecting = (metadata = { labels: { app: 'web' } }) =>
  map(
    new Given({
      when: { triggerGone: { from: 'Selector', kind: 'pod', matchLabels: { app: placeholder } } },
    }).watch('Pod'),
    metadata,
  );
const deserted = () => labelled(selecting(), 'a').plan().gone('a').plan();

const AT = "has(object.data) ? timestamp(object.data.done) + duration('24h') : null";
const finishing = (data?) => map(new Given({ when: { expired: { at: AT } } }), {}, { data });

const expiring = (match, grace = '0s') =>
  new Given({ match: { kinds: ['ConfigMap'], ...match }, when: { expired: { after: '0s' } }, grace });
const namespace = (log, labels) => log.see('Namespace', { name: 'apps', uid: 'apps', labels });
const EPHEMERAL = { namespaceSelector: { matchLabels: { ephemeral: 'true' } } };

testVerdicts({
  'when.unused': [
    ['it is mounted', mount(fresh()).after(30 * DAY), 'none in-use'],
    [
      'one of two referrers is left',
      mount(mount(fresh()), 'q')
        .gone('p')
        .after(30 * DAY),
      'none in-use',
    ],
    ['its time has not passed', abandoned().after(7 * DAY - 1), 'none recently-used'],
    ['its time has passed', abandoned().after(7 * DAY), 'wait listing'],
    ['live lists confirm it', confirmed(abandoned().after(7 * DAY)), 'delete unused'],
    ['the lists are from before its time', confirmed(abandoned().after(DAY)).after(6 * DAY), 'wait listing'],
    [
      'a list has a new referrer',
      confirmed(abandoned().after(7 * DAY), [unrecorded({ refersTo: ['ConfigMap/apps/d'] })]),
      'hold unconfirmed',
    ],
    [
      'a list fails',
      confirmed(abandoned().after(7 * DAY), [], { reason: 'forbidden', message: 'No.' }),
      'hold unconfirmed',
    ],
    [
      'it was used again for a moment',
      mount(abandoned().after(6 * DAY), 'q')
        .gone('q')
        .after(2 * DAY),
      'none recently-used',
    ],
    ['it was never seen in use', fresh().after(7 * DAY), 'hold never-used'],
    [
      'that is approved',
      confirmed(
        fresh()
          .after(7 * DAY)
          .plan()
          .approve(),
      ),
      'delete unused',
    ],
    ['it is new, and not used yet', fresh().after(DAY), 'none recently-used'],
    ['it is the record of a release', fresh({ labels: { owner: 'helm' } }).after(30 * DAY), 'none in-use'],
    [
      'a kind that could refer to it is blind',
      abandoned()
        .coverage(WIDGET, 'blind')
        .after(7 * DAY),
      'hold kind-blind',
    ],
    [
      'one is not watched',
      abandoned()
        .kind('Gadget.example.com')
        .after(7 * DAY),
      'none use-unknown',
    ],
    ['the kinds of an API group are unknown', undiscovered('other.example.com'), 'none use-unknown'],
    ['that group only serves metrics', undiscovered('metrics.k8s.io'), 'wait listing'],
    ['a redacted field may name it', hiding('apps'), 'none use-unknown'],
    ['that field is in another namespace', hiding('edge'), 'wait listing'],
    [
      'a list has a new redacted field',
      confirmed(abandonedSecret().after(7 * DAY), [unrecorded({ refersTo: ['Secret/apps/[redacted]'] })]),
      'hold unconfirmed',
    ],
    ['a new kind was listed at once', listedAfterItsCrd(1), 'wait listing'],
    ['a new kind went unseen for an hour', listedAfterItsCrd(3600), 'none recently-used'],
    ['one was blind for a second', afterBreak('blind', true), 'none recently-used'],
    ['one had to be listed again', afterBreak('syncing', false), 'none recently-used'],
    ['a watch resumed, and so missed nothing', afterBreak('syncing', true), 'wait listing'],
    [
      'nothing was recording for a while',
      abandoned()
        .after(6 * DAY)
        .heartbeat()
        .after(DAY),
      'none recently-used',
    ],
  ],
  'triggerGone.from: Selector': [
    ['an object has the labels', labelled(selecting(), 'a'), 'none trigger-alive'],
    ['another is left', labelled(labelled(selecting(), 'a'), 'b').plan().gone('a'), 'none trigger-alive'],
    ['the last is gone', deserted(), 'wait listing'],
    [
      'the last has lost the label',
      labelled(labelled(selecting(), 'a').plan(), 'a', 'other'),
      'wait listing',
    ],
    ['a live list confirms it', listed(deserted(), 'Pod', 'apps'), 'delete trigger-gone'],
    [
      'a list has a new one',
      listed(deserted(), 'Pod', 'apps', [unrecorded({ labels: { app: 'web' } })]),
      'hold unconfirmed',
    ],
    ['a new one comes', labelled(deserted(), 'b'), 'none trigger-alive'],
    [
      'the only one is in another namespace',
      labelled(selecting(), 'a', 'web', 'edge'),
      'hold trigger-never-seen',
    ],
    ['it selects something else now', map(deserted(), { labels: { app: 'db' } }), 'hold trigger-never-seen'],
    ['its kind is blind', deserted().coverage('Pod', 'blind'), 'hold kind-blind'],
    ['the placeholder gives null', selecting({}), 'nothing'],
  ],
  'when.expired.at': [
    ['null', finishing().after(30 * DAY), 'none not-expired'],
    ['a time to come', finishing({ done: '2030-01-01T00:00:00Z' }).after(DAY - 1), 'none not-expired'],
    ['a time that has passed', finishing({ done: '2030-01-01T00:00:00Z' }).after(DAY), 'delete expired'],
    ['the zero time of Go', finishing({ done: '0001-01-01T00:00:00Z' }), 'hold ttl-invalid'],
    ['that of Unix', finishing({ done: '1970-01-01T00:00:00Z' }), 'hold ttl-invalid'],
    ['an error', finishing({ done: 'yesterday' }), 'hold condition-error'],
  ],
  match: [
    ['* has any kind', map(expiring({ kinds: ['*'] })), 'delete expired'],
    [
      '* has no Namespace',
      expiring({ kinds: ['*'] })
        .watch('Namespace')
        .see('Namespace', { name: 'a', uid: 'd' }),
      'nothing',
    ],
    [
      'its Namespace has the labels',
      map(namespace(expiring(EPHEMERAL), { ephemeral: 'true' })),
      'delete expired',
    ],
    ['it has others', map(namespace(expiring(EPHEMERAL), {})), 'nothing'],
    ['it has not been seen', map(expiring(EPHEMERAL)), 'nothing'],
    [
      'it has only just got them',
      namespace(map(expiring(EPHEMERAL, '1m')).after(DAY), { ephemeral: 'true' }),
      'wait grace',
    ],
  ],
});
