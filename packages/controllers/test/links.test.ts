import { CRD } from '@sexton/model';
import { Given, TRIGGER } from '../../../test/support/given.ts';
import { testVerdicts } from '../../../test/support/verdict-table.ts';

const [CLUSTER_POLICY, POLICY, GENERATING] = [
  'ClusterPolicy.kyverno.io',
  'Policy.kyverno.io',
  'GeneratingPolicy.policies.kyverno.io',
];
const NAMESPACED = `Namespaced${GENERATING}`;
const [DELETE, INTENDED, UNKNOWN] = ['delete trigger-gone', 'none orphan-intended', 'hold policy-unknown'];
const SYNC = { synchronize: { enabled: true } };
const CLONE = { 'clone-source': '', 'source-uid': 's' };
const LABELS = {
  'policy-name': 'p',
  'policy-namespace': '',
  'rule-name': 'copy',
  'trigger-kind': 'ServiceAccount',
  'trigger-group': '',
  'trigger-version': 'v1',
  'trigger-namespace': 'owners',
  'trigger-uid': 't1',
};
const OF_GENERATING = { 'policy-namespace': undefined, 'rule-name': undefined, 'trigger-name': 'owner' };
const OF_1_10 = { 'trigger-uid': undefined, 'trigger-name': 'owner' };

class Kyverno extends Given {
  constructor() {
    super({ when: { triggerGone: { from: 'Kyverno' } } });
    this.watch(CLUSTER_POLICY, POLICY, GENERATING, NAMESPACED);
  }

  policy(generate = { synchronize: true }, kind = CLUSTER_POLICY, namespace = undefined) {
    const spec =
      kind === GENERATING
        ? { evaluation: generate }
        : { rules: [{ name: 'check' }, { name: 'copy', generate }] };
    return this.see(kind, { uid: 'p', name: 'p', namespace }, { spec });
  }

  /** A rule that synchronizes, and has this `match`. */
  matching(match) {
    const rules = [
      { name: 'check', match: { resources: { operations: ['DELETE'] } } },
      { name: 'copy', match, generate: { synchronize: true } },
    ];
    return this.see(CLUSTER_POLICY, { uid: 'p', name: 'p' }, { spec: { rules } });
  }

  generatingOn(...operations) {
    const matchConstraints = { resourceRules: operations.map((each) => ({ operations: [each] })) };
    return this.see(GENERATING, { uid: 'p', name: 'p' }, { spec: { evaluation: SYNC, matchConstraints } });
  }

  namespaced(evaluation, namespace = 'owners') {
    return this.see(NAMESPACED, { uid: 'n', name: 'p', namespace }, { spec: { evaluation } });
  }

  generated(labels = {}, others = {}) {
    const all = Object.entries({ ...LABELS, ...labels }).map(([key, value]) => [
      `generate.kyverno.io/${key}`,
      value,
    ]);
    return this.downstream({}, { annotations: {}, labels: { ...Object.fromEntries(all), ...others } });
  }

  leftOver(labels = {}, others = {}) {
    return this.trigger().generated(labels, others).gone().read();
  }

  looked(name, result, unseenUids = []) {
    return this.record({
      type: 'read',
      ...name,
      basis: this.position,
      startedAt: this.now,
      result,
      foundUid: null,
      unseenUids,
      failure: null,
    });
  }

  policyGone(kind = CLUSTER_POLICY, namespace = '', uid = 'p') {
    return this.gone(uid).looked({ kind, namespace, name: 'p' }, 'absent');
  }
}
const policy = (...args) => new Kyverno().policy(...args);
const namesakes = (clusterWide, namespaced, namespace?) =>
  policy(clusterWide, GENERATING).namespaced(namespaced, namespace).leftOver(OF_GENERATING);
const managedBy = (tool) => ({ 'app.kubernetes.io/managed-by': tool });
const listedTriggers = (given, uids) => given.looked({ ...TRIGGER, name: '' }, 'listed', uids);

const following = (source, labels) =>
  new Given({
    when: {
      triggerGone: {
        from: 'Expression',
        kind: "'ServiceAccount'",
        namespace: "'owners'",
        name: 'object.metadata.labels.of',
        ...source,
      },
    },
  })
    .trigger()
    .downstream({}, { labels })
    .gone()
    .read();

testVerdicts({
  "Kyverno's downstream of": [
    ['a living trigger', policy().trigger().generated(), 'none trigger-alive'],
    ['a ClusterPolicy', policy().leftOver(), DELETE],
    ['a Policy', policy(undefined, POLICY, 'team').leftOver({ 'policy-namespace': 'team' }), DELETE],
    [
      'a GeneratingPolicy',
      policy({ synchronize: { enabled: true } }, GENERATING).leftOver(OF_GENERATING),
      DELETE,
    ],
    ['version 1.10', policy().leftOver(OF_1_10), DELETE],
    [
      'version 1.10, with a name that may be cut',
      policy().leftOver({ ...OF_1_10, 'trigger-name': 'x'.repeat(63) }),
      'hold link-invalid',
    ],
    [
      'a trigger whose name is cut, beside its uid',
      policy().leftOver({ 'trigger-name': 'x'.repeat(63) }),
      DELETE,
    ],
    ['an empty uid', policy().leftOver({ 'trigger-uid': '', 'trigger-name': 'owner' }), 'hold link-invalid'],
    ['a trigger that was replaced', policy().leftOver().trigger('t2'), 'hold trigger-replaced'],
    ['a uid that was never seen', policy().generated(), 'wait trigger-unseen'],
    ['a uid that a list has', listedTriggers(policy().generated(), ['t1']), 'none trigger-alive'],
    ['a uid that a list lacks', listedTriggers(policy().generated(), ['t9']), DELETE],
    ["nothing: it is a clone's source", policy().leftOver({ 'clone-source': '' }), 'nothing'],
    ["a clone, which has its source's mark", policy().leftOver(CLONE), DELETE, 'nothing'],
    [
      'a clone of version 1.10',
      policy().leftOver({ ...OF_1_10, 'clone-source': '', 'source-name': 's' }),
      DELETE,
      'nothing',
    ],
    ['a clone, whose policy is gone', policy().trigger().generated(CLONE).policyGone(), INTENDED, 'nothing'],
    ['an object that Kyverno manages', policy().leftOver({}, managedBy('kyverno')), DELETE],
    ['an object that Helm has taken over', policy().leftOver({}, managedBy('Helm')), UNKNOWN, DELETE],
  ],
  'a Kyverno rule that generates on': [
    ...Object.entries({
      DELETE: { resources: { operations: ['DELETE'] } },
      'DELETE, under any': { any: [{ resources: {} }, { resources: { operations: ['CREATE', 'DELETE'] } }] },
      'DELETE, under all': { all: [{ resources: { operations: ['DELETE'] } }] },
      'what is redacted': '[redacted]',
    }).map(([name, match]) => [name, new Kyverno().matching(match).leftOver(), INTENDED, DELETE]),
    [
      'other operations',
      new Kyverno().matching({ any: [{ resources: { operations: ['CREATE', 'UPDATE'] } }] }).leftOver(),
      DELETE,
    ],
    [
      'DELETE, and is gone',
      new Kyverno()
        .matching({ resources: { operations: ['DELETE'] } })
        .leftOver()
        .policyGone(),
      'delete policy-gone',
    ],
    [
      'DELETE, in a GeneratingPolicy',
      new Kyverno().generatingOn('CREATE', 'DELETE').leftOver(OF_GENERATING),
      INTENDED,
      DELETE,
    ],
    ['everything', new Kyverno().generatingOn('*').leftOver(OF_GENERATING), INTENDED, DELETE],
    ['CREATE, in a GeneratingPolicy', new Kyverno().generatingOn('CREATE').leftOver(OF_GENERATING), DELETE],
  ],
  'a NamespacedGeneratingPolicy that': [
    ['synchronizes', new Kyverno().namespaced(SYNC).leftOver(OF_GENERATING), DELETE, UNKNOWN],
    ['does not', new Kyverno().namespaced({}).leftOver(OF_GENERATING), INTENDED, UNKNOWN],
    [
      'is gone',
      new Kyverno().namespaced(SYNC).trigger().generated(OF_GENERATING).policyGone(NAMESPACED, 'owners', 'n'),
      'delete policy-gone',
      'none trigger-alive',
    ],
    [
      'has a cluster-wide namesake, which is deleted',
      policy(SYNC, GENERATING).namespaced({}).trigger().generated(OF_GENERATING).policyGone(GENERATING),
      'none trigger-alive',
      'delete policy-gone',
    ],
    ['has a namesake, and loses its trigger', namesakes(SYNC, {}), UNKNOWN, DELETE],
    ["has a namesake, and is in the downstream's namespace", namesakes(SYNC, {}, 'apps'), UNKNOWN, DELETE],
    ['has a namesake, and is somewhere else', namesakes(SYNC, {}, 'far'), DELETE],
    ['has a namesake, and is gone', namesakes(SYNC, {}).gone('n'), UNKNOWN, DELETE],
    ['synchronizes, unlike its namesake', namesakes({}, SYNC), UNKNOWN, INTENDED],
    ['means it to stay, as its namesake does', namesakes({}, {}), INTENDED],
    [
      'may exist, as its kind is blind',
      policy(SYNC, GENERATING).leftOver(OF_GENERATING).coverage(NAMESPACED, 'blind'),
      UNKNOWN,
      DELETE,
    ],
    [
      'cannot exist, as its kind is not served',
      policy(SYNC, GENERATING)
        .leftOver(OF_GENERATING)
        .record({ type: 'kind-removed', kind: NAMESPACED })
        .coverage(NAMESPACED, 'removed'),
      DELETE,
    ],
    [
      "cloned a ClusterPolicy's downstream, and with it a rule's name",
      policy().namespaced({}).leftOver({ 'source-uid': 's', 'trigger-name': 'owner' }),
      UNKNOWN,
      DELETE,
    ],
  ],
  'a policy that': [
    [
      'took its name after the trigger had gone',
      new Kyverno()
        .leftOver()
        .see(
          CLUSTER_POLICY,
          { uid: 'p', name: 'p', creationTimestamp: '2030-01-01T00:00:05Z' },
          { spec: { rules: [{ name: 'copy', generate: { synchronize: true } }] } },
        ),
      UNKNOWN,
      DELETE,
    ],
    ['does not synchronize', policy({}).leftOver(), INTENDED],
    ['is generating, and does not synchronize', policy({}, GENERATING).leftOver(OF_GENERATING), INTENDED],
    ['was never seen', new Kyverno().leftOver(), 'hold policy-unknown'],
    ['was never seen, with an approval', new Kyverno().leftOver().plan().approve(), DELETE],
    ['was never seen, while the trigger lives', new Kyverno().trigger().generated(), 'none trigger-alive'],
    ['cannot be seen now', policy().leftOver().coverage(CLUSTER_POLICY, 'blind'), 'hold policy-unknown'],
    ['has no such rule', policy().leftOver({ 'rule-name': 'check' }), 'hold policy-unknown'],
    [
      'is of another kind',
      policy({ synchronize: { enabled: true } }, GENERATING).leftOver(),
      'hold policy-unknown',
    ],
    ['is gone', policy().trigger().generated().policyGone(), 'delete policy-gone'],
    [
      'went with its CRD, which is back',
      policy().trigger().generated().policyGone().see(CRD, {
        uid: 'crd',
        name: 'clusterpolicys.kyverno.io',
        creationTimestamp: '2030-01-01T00:00:40Z',
      }),
      'none trigger-alive',
    ],
    ['went in a gap', policy().leftOver().gone('p', 'list'), 'hold policy-unknown'],
    ['is gone, as no read has confirmed', policy().trigger().generated().gone('p'), 'wait confirming'],
    [
      'is gone, and orphans',
      policy({ synchronize: true, orphanDownstreamOnPolicyDelete: true }).leftOver().policyGone(),
      INTENDED,
    ],
    [
      'orphans, and outlives the trigger',
      policy({ synchronize: true, orphanDownstreamOnPolicyDelete: true }).leftOver(),
      DELETE,
    ],
    ['is gone, and made a clone', policy().trigger().generated({ 'source-uid': 's' }).policyGone(), INTENDED],
    [
      'went with all of Kyverno',
      policy().trigger().generated().policyGone().coverage(CLUSTER_POLICY, 'removed'),
      'none trigger-alive',
    ],
  ],
  'an expression that': [
    ['names the trigger', following({}, { of: 'owner' }), DELETE],
    ['gives its uid', following({ uid: 'object.metadata.labels.id' }, { of: 'owner', id: 't1' }), DELETE],
    ['gives an empty uid', following({ uid: "''" }, { of: 'owner' }), 'hold link-invalid'],
    ['gives no name', following({ name: 'null' }, {}), 'nothing'],
    ['fails', following({}, {}), 'hold condition-error'],
    ['gives a number', following({ name: '1' }, {}), 'hold condition-error'],
    [
      'names the object itself',
      following({ kind: "'ConfigMap'", namespace: undefined, name: 'object.metadata.name' }, {}),
      'none trigger-alive',
    ],
  ],
});
