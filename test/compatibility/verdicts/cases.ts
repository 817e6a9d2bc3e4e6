import { crdFor, linkTo, ownedBy } from '../../support/kube.ts';
import { rule } from '../driver.ts';

export const PASSWORD = 'correct-horse-battery-staple';

const group = (name) => ({ selector: { matchLabels: { rule: name } } });
const cleanup = (name, when, match = {}) =>
  rule('CleanupRule', name, { match: { kinds: ['cm'], ...group(name), ...match }, when, grace: '0s' });
const generate = (name, data, more = {}) =>
  rule('GenerateRule', name, {
    match: { kinds: ['sa'], ...group('generate') },
    generate: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data }],
    ...more,
  });
const LINKED = { triggerGone: { from: 'Annotation' } };

export const RULES = [
  cleanup('linked', LINKED, { kinds: ['cm', 'pvc'] }),
  cleanup('kyverno', { triggerGone: { from: 'Kyverno' } }),
  cleanup('expired', { expired: { from: 'Metadata' } }),
  cleanup('costly', LINKED, { condition: 'object.data.text.lastIndexOf(object.data.part) < 0' }),
  { ...cleanup('patient', LINKED), spec: { ...cleanup('patient', LINKED).spec, grace: '24h' } },
  generate('secret-shapes', { password: 'a-literal-in-a-rule' }),
  generate('rule-missing', { key: 'value' }, { onRuleDelete: 'Delete', grace: '0s' }),
];

export async function installPolicy(kube) {
  await kube.define(crdFor('kyverno.io', undefined, 'ClusterPolicy', 'Cluster'));
  const match = { any: [{ resources: { kinds: ['ServiceAccount'], operations: ['DELETE'] } }] };
  const rules = [
    { name: 'on-delete', match, generate: { synchronize: true } },
    { name: 'clone', generate: { synchronize: true, clone: { name: 'source' } } },
  ];
  await kube.create('ClusterPolicy', { name: 'policy' }, { spec: { rules } });
}

/** Fills a new Namespace with objects that the first release deletes once their trigger goes, and later ones judge otherwise. */
export async function createCases(kube, namespace) {
  await kube.create('Namespace', { name: namespace });
  const trigger = await kube.create('ServiceAccount', { namespace, name: 'trigger' });
  const configMap = (name, metadata, data?) =>
    kube.create('ConfigMap', { namespace, name, ...metadata }, { data });
  const link = (name = 'linked', annotations = {}, labels = {}) => ({
    labels: { rule: name, ...labels },
    annotations: { ...linkTo(trigger), ...annotations },
  });
  const handsOff = { 'kustomize.toolkit.fluxcd.io/reconcile': 'disabled' };
  const byKyverno = (more) => {
    const labels = Object.entries({
      'policy-name': 'policy',
      'trigger-kind': 'ServiceAccount',
      'trigger-group': '',
      'trigger-namespace': namespace,
      'trigger-uid': trigger.metadata.uid,
      ...more,
    }).map(([key, value]) => [`generate.kyverno.io/${key}`, value]);
    return { labels: { rule: 'kyverno', ...Object.fromEntries(labels) } };
  };

  const owner = await configMap('limiting-marks-owner', link());
  await configMap('limiting-marks-dependent', { ...ownedBy(owner), annotations: handsOff });
  const doomed = [
    owner,
    await configMap('limiting-marks', link('linked', handsOff)),
    await configMap('kyverno-intent', byKyverno({ 'rule-name': 'on-delete' })),
    await configMap('cel-work', link('costly'), { text: 'a'.repeat(20_000), part: 'b'.repeat(10_000) }),
    await createClaim(kube, { namespace, name: 'implicit-dependents', ...link() }),
    await configMap('plain', link(), { password: PASSWORD }),
  ];
  await configMap(
    'kyverno-intent-clone',
    byKyverno({ 'rule-name': 'clone', 'clone-source': '', 'source-uid': 'source' }),
  );
  await configMap('in-grace', link('patient'), { password: PASSWORD });

  return {
    trigger,
    doomed,
    /** These are due as soon as they exist, and are for after the trigger has gone. */
    createLatecomers: async () => [
      await configMap('restored-after-trigger', link('linked', {}, { 'velero.io/restore-name': 'nightly' })),
      await configMap('limiting-marks-orphan', {
        labels: { rule: 'expired', 'cleanup.kyverno.io/ttl': '1s' },
        annotations: { 'cleanup.kyverno.io/propagation-policy': 'Orphan' },
      }),
    ],
  };
}

/** With a volume that is marked to be kept, and would go with it. */
async function createClaim(kube, metadata) {
  const [accessModes, size] = [['ReadWriteOnce'], { storage: '1Gi' }];
  const { namespace, name } = metadata;
  const claim = await kube.create('PersistentVolumeClaim', metadata, {
    spec: { accessModes, resources: { requests: size }, volumeName: namespace },
  });
  await kube.create(
    'PersistentVolume',
    { name: namespace, annotations: { 'sexton.dev/keep': 'true' } },
    {
      spec: {
        accessModes,
        capacity: size,
        csi: { driver: 'disks.example.com', volumeHandle: namespace },
        claimRef: { namespace, name, uid: claim.metadata.uid },
        persistentVolumeReclaimPolicy: 'Delete',
      },
    },
  );
  // No controller runs that would remove the finalizer of a claim.
  return kube.patch(claim, { metadata: { finalizers: null } });
}

/** The inputs of teardowns, by the change that alters each. They are created as well. */
export async function createBundles(kube, namespace) {
  await kube.create('Namespace', { name: namespace });
  const configMap = (name, metadata = {}) => kube.create('ConfigMap', { namespace, name, ...metadata });
  const keep = { 'sexton.dev/keep': 'true' };
  const labels = { app: 'operator' };
  const template = { metadata: { labels }, spec: { containers: [{ name: 'operator', image: 'operator' }] } };
  const ofRelease = (name) => ({
    annotations: { 'meta.helm.sh/release-name': name, 'meta.helm.sh/release-namespace': namespace },
  });
  return {
    'teardown-keeps-needs': [
      await configMap('a-user', {
        annotations: {
          ...keep,
          'config.kubernetes.io/depends-on': `/namespaces/${namespace}/ConfigMap/kept,/namespaces/${namespace}/ConfigMap/needed`,
        },
      }),
      await configMap('kept', { annotations: keep }),
      await configMap('needed'),
      await configMap('unneeded'),
    ],
    'teardown-installations': [
      await configMap('ours', ofRelease('ours')),
      { ...(await configMap('theirs', ofRelease('theirs'))), metadata: { namespace, name: 'theirs' } },
    ],
    'teardown-finalizers-first': [
      await configMap('finalized', { finalizers: ['example.com/operator'] }),
      await kube.create(
        'Deployment',
        { namespace, name: 'operator' },
        { spec: { selector: { matchLabels: labels }, template } },
      ),
    ],
  };
}
