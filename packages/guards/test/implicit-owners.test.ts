import { decide } from '@sexton/controllers';
import { MARKS } from '@sexton/model';
import { expect, test } from 'vitest';
import { Given } from '../../../test/support/given.ts';
import { GivenGeneration, template } from '../../../test/support/given-generation.ts';
import { testVerdicts } from '../../../test/support/verdict-table.ts';
import { listsFor } from '../src/lists-for.ts';
import { containersOf } from '../src/radius/containers.ts';
import { EVERYWHERE } from '../src/radius/recorded-inventory.ts';

const [DELETE, HELD, UNKNOWN, LISTING] = [
  'delete expired',
  'hold takes-protected',
  'hold blast-radius-unknown',
  'wait listing',
];
const KEPT = { annotations: { [MARKS.keep]: 'true' } };
const [CLAIM, VOLUME] = ['PersistentVolumeClaim', 'PersistentVolume'];
const [SNAPSHOT, CONTENT] = ['VolumeSnapshot', 'VolumeSnapshotContent'].map(
  (name) => `${name}.snapshot.storage.k8s.io`,
);
const REFERENCE = { namespace: 'apps', name: 'data', uid: 'd' };
const ownedBy = (uid) => ({ ownerReferences: [{ apiVersion: 'v1', kind: 'Any', name: uid, uid }] });

class Cluster extends Given {
  /** The object `d` is due, and is of the first kind. */
  constructor(kinds, metadata = REFERENCE, spec = {}) {
    super({ match: { kinds }, when: { expired: { after: '0s' } }, ...spec });
    this.watch(...kinds).see(kinds[0], metadata);
  }

  volume(metadata = KEPT, persistentVolumeReclaimPolicy = 'Delete', claimRef = REFERENCE) {
    const spec = { persistentVolumeReclaimPolicy, claimRef };
    return this.see(VOLUME, { uid: 'v', name: 'v', ...metadata }, { spec });
  }

  listed(kind, namespace, members, reason?) {
    const common = { kind, namespace: '', name: 'v', uid: 'v', keptBy: null, partOf: null, ownerUids: [] };
    const list = {
      kind,
      members: members.map((member) => ({ ...common, implicitOwner: 'd', ...member })),
      failure: reason ? { reason, message: 'No.' } : null,
    };
    return this.record({ type: 'listed', namespace, startedAt: this.now, lists: [list] });
  }

  listedVolumes(members, reason?) {
    // The second is the search for what a volume owns.
    return this.listed(VOLUME, EVERYWHERE, members, reason).listed(VOLUME, '', [], reason);
  }
}
const claim = (spec?) => new Cluster([CLAIM], REFERENCE, spec).watch(VOLUME);
const unwatched = () => new Cluster([CLAIM]).kind(VOLUME);
const holding = (kind, metadata, claimMetadata = {}) =>
  new Cluster([kind, CLAIM], { uid: 'd', ...metadata })
    .watch(VOLUME)
    .see(CLAIM, { ...REFERENCE, uid: 'c', ...claimMetadata });
const namespace = () => holding('Namespace', { name: 'apps' });
const OF_C = { ...REFERENCE, uid: 'c' };
const generated = (metadata) =>
  new GivenGeneration({ generate: [template({ name: 'data' }, { kind: CLAIM })] })
    .watch(CLAIM, VOLUME)
    .team()
    .send()
    .reply()
    .see(CLAIM, REFERENCE)
    .see(
      VOLUME,
      { uid: 'v', name: 'v', ...metadata },
      { spec: { persistentVolumeReclaimPolicy: 'Delete', claimRef: REFERENCE } },
    )
    .terminating();
const snapshot = (deletionPolicy) =>
  new Cluster([SNAPSHOT])
    .watch(CONTENT)
    .see(
      CONTENT,
      { uid: 'v', name: 'v', ...KEPT },
      { spec: { deletionPolicy, volumeSnapshotRef: REFERENCE } },
    );
const endpoints = (metadata) =>
  new Cluster(['Service'])
    .watch('Endpoints')
    .see('Endpoints', { ...REFERENCE, uid: 'e', ...KEPT, ...metadata });
const secret = (type, account) => {
  const annotations = { ...KEPT.annotations, 'kubernetes.io/service-account.name': account };
  return new Cluster(['ServiceAccount'])
    .watch('Secret')
    .see('Secret', { uid: 's', namespace: 'apps', name: 's', annotations }, { type });
};
const TOKEN = 'kubernetes.io/service-account-token';
const pod = (nodeName, metadata) =>
  new Cluster(['Node'], { uid: 'd', name: 'n1' })
    .settings({ unprotect: ['Node'] })
    .watch('Pod')
    .see('Pod', { uid: 'p', namespace: 'apps', name: 'p', ...metadata }, { spec: { nodeName } });

testVerdicts({
  'a claim whose volume': [
    ['is kept', claim().volume(), HELD, DELETE],
    ['is kept, and would be recycled', claim().volume(KEPT, 'Recycle'), HELD, DELETE],
    ['is kept, under a rule that orphans', claim({ propagation: 'Orphan' }).volume(), HELD, DELETE],
    [
      'is kept, and reserved by name',
      claim().volume(KEPT, 'Delete', { ...REFERENCE, uid: '' }),
      HELD,
      DELETE,
    ],
    [
      'is protected by a flag',
      claim()
        .volume({})
        .settings({ protect: [VOLUME] }),
      HELD,
      DELETE,
    ],
    [
      'owns a kept object',
      claim()
        .volume({})
        .see('ConfigMap', { uid: 'a', namespace: 'far', name: 'a', ...KEPT, ...ownedBy('v') }),
      HELD,
      DELETE,
    ],
    ['has no mark', claim().volume({}), DELETE],
    ['is kept, and retained', claim().volume(KEPT, 'Retain'), DELETE],
    ['is kept, and is now retained', claim().volume().volume(KEPT, 'Retain'), DELETE],
    ["is kept, and was an earlier claim's", claim().volume(KEPT, 'Delete', OF_C), DELETE],
    [
      'has no mark, where Secrets may not be read',
      claim()
        .volume({})
        .kind('Secret')
        .listed('Secret', 'apps', [], 'forbidden')
        .listed('Secret', '', [], 'forbidden'),
      DELETE,
    ],
  ],
  'a claim, where volumes': [
    ['are not watched', unwatched(), LISTING, DELETE],
    ['are listed, and its own is kept', unwatched().listedVolumes([{ keptBy: MARKS.keep }]), HELD, DELETE],
    [
      'are listed, and another is kept',
      unwatched().listedVolumes([{}, { uid: 'w', implicitOwner: 'c', keptBy: MARKS.keep }]),
      DELETE,
    ],
    ['may not be listed', unwatched().listedVolumes([], 'forbidden'), UNKNOWN, DELETE],
    ['are blind', claim().coverage(VOLUME, 'blind').listedVolumes([], 'server-error'), UNKNOWN, DELETE],
    ['have a watch that was resumed', claim().coverage(VOLUME, 'live', true), LISTING, DELETE],
    ['are named in --skip-lists', unwatched().settings({ skipLists: [VOLUME] }), DELETE],
  ],
  'what takes a claim': [
    ['a Namespace, if the volume is kept', namespace().volume(KEPT, 'Delete', OF_C), HELD, DELETE],
    ['a Namespace, if the volume has no mark', namespace().volume({}, 'Delete', OF_C), DELETE],
    [
      'an owner, if the volume is kept',
      holding('ConfigMap', REFERENCE, ownedBy('d')).volume(KEPT, 'Delete', OF_C),
      HELD,
      DELETE,
    ],
  ],
  'a generated claim whose trigger is going, if its volume': [
    ['is kept', generated(KEPT), HELD, 'delete trigger-terminating'],
    ['has no mark', generated({}), 'delete trigger-terminating'],
  ],
  'a snapshot whose kept content': [
    ['would be deleted', snapshot('Delete'), HELD, DELETE],
    ['is retained', snapshot('Retain'), DELETE],
  ],
  'a Service beside kept Endpoints': [
    ['of its name', endpoints({}), HELD, DELETE],
    ['of another name', endpoints({ name: 'other' }), DELETE],
    ['in another namespace', endpoints({ namespace: 'far' }), DELETE],
  ],
  'a ServiceAccount beside': [
    ['its kept token', secret(TOKEN, 'data'), HELD, DELETE],
    ["another's kept token", secret(TOKEN, 'other'), DELETE],
    ['a kept Secret that only names it', secret('Opaque', 'data'), DELETE],
    [
      'Secrets that may not be read',
      new Cluster(['ServiceAccount']).kind('Secret').listed('Secret', 'apps', [], 'forbidden'),
      DELETE,
    ],
  ],
  'a Node that is unprotected, and': [
    ['runs a kept Pod', pod('n1', KEPT), HELD, DELETE],
    ['runs an ordinary Pod', pod('n1', {}), DELETE],
    ['does not run the kept Pod', pod('n2', KEPT), DELETE],
  ],
});

test('the volume is counted, and is listed across the cluster if it is not watched', () => {
  const given = claim().volume({});
  expect(decide(given.view, 'd', given.now)[0].radius).toMatchObject({ count: 1, kinds: { [VOLUME]: 1 } });
  const { view, now } = unwatched();
  expect(listsFor(view, decide(view, 'd', now)[0])).toContainEqual({ kind: VOLUME, namespace: EVERYWHERE });
});

test('the way back up leads from a volume to its claim and their Namespace, even once it is retained', () => {
  const { view } = namespace().volume(KEPT, 'Delete', OF_C).volume(KEPT, 'Retain', OF_C);
  expect([...containersOf(view, ['v'])].sort()).toEqual(['c', 'd']);
  expect(containersOf(endpoints({}).view, ['e'])).toContain('d');
});
