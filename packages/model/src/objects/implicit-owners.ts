import { digText, type Json } from '../json/json.ts';
import type { Kind } from '../kinds/kind.ts';
import { addressOf, boundedKey, type Identity } from './identity.ts';

/** How a dependent names its owner. The uid counts if there is one. */
interface Reference {
  readonly namespace: string | undefined;
  readonly name: string | undefined;
  readonly uid?: string | undefined;
}

/** A deletion that Kubernetes makes because of another, with no ownerReference between the two. */
export interface ImplicitOwnership {
  readonly owner: Kind;
  readonly dependent: Kind;
  /** Whether the dependent can be anywhere, and not only in its owner's namespace. */
  readonly isClusterWide: boolean;
  /** Whether the reference is in the dependent's spec, which a list of metadata lacks. */
  readonly needsSpec: boolean;
  /** Whether nearly every such owner has a dependent that cannot be recreated. Its deletion then waits until the kind can be listed. */
  readonly mustBeSeen: boolean;
  /** Undefined if the dependent would stay. */
  reference(dependent: Json): Reference | undefined;
}

const IMPLICIT_OWNERSHIP: readonly ImplicitOwnership[] = [
  // The volume controller, or the storage driver. Recycle keeps the object, and erases its data.
  {
    owner: 'PersistentVolumeClaim',
    dependent: 'PersistentVolume',
    isClusterWide: true,
    needsSpec: true,
    mustBeSeen: true,
    reference: (volume) =>
      ['Delete', 'Recycle'].includes(digText(volume, 'spec', 'persistentVolumeReclaimPolicy') ?? '')
        ? referenceAt(volume, 'spec', 'claimRef')
        : undefined,
  },
  // The CSI snapshot controller.
  {
    owner: 'VolumeSnapshot.snapshot.storage.k8s.io',
    dependent: 'VolumeSnapshotContent.snapshot.storage.k8s.io',
    isClusterWide: true,
    needsSpec: true,
    mustBeSeen: true,
    reference: (content) =>
      digText(content, 'spec', 'deletionPolicy') === 'Delete'
        ? referenceAt(content, 'spec', 'volumeSnapshotRef')
        : undefined,
  },
  // The Pod garbage collector.
  {
    owner: 'Node',
    dependent: 'Pod',
    isClusterWide: true,
    needsSpec: true,
    mustBeSeen: true,
    reference: (pod) => ({ namespace: '', name: digText(pod, 'spec', 'nodeName') }),
  },
  // The API server itself, whether or not the Service has a selector.
  {
    owner: 'Service',
    dependent: 'Endpoints',
    isClusterWide: false,
    needsSpec: false,
    mustBeSeen: false,
    reference: (endpoints) => ({ ...referenceAt(endpoints, 'metadata'), uid: undefined }),
  },
  // The token controller. A list of metadata has no type, and is not worth reading every Secret's data for.
  {
    owner: 'ServiceAccount',
    dependent: 'Secret',
    isClusterWide: false,
    needsSpec: false,
    mustBeSeen: false,
    reference: (secret) =>
      [undefined, 'kubernetes.io/service-account-token'].includes(digText(secret, 'type'))
        ? {
            namespace: digText(secret, 'metadata', 'namespace'),
            name: digText(secret, 'metadata', 'annotations', 'kubernetes.io/service-account.name'),
          }
        : undefined,
  },
];

const BY_OWNER = new Map(IMPLICIT_OWNERSHIP.map((each) => [each.owner, each]));
const BY_DEPENDENT = new Map(IMPLICIT_OWNERSHIP.map((each) => [each.dependent, each]));

function referenceAt(object: Json, ...path: readonly string[]): Reference {
  const [namespace, name, uid] = ['namespace', 'name', 'uid'].map((key) => digText(object, ...path, key));
  return { namespace, name, uid };
}

/** What an object of this kind takes with it. */
export function implicitOwnershipBy(owner: Kind): ImplicitOwnership | undefined {
  return BY_OWNER.get(owner);
}

export function needsSpec(dependent: Kind): boolean {
  return BY_DEPENDENT.get(dependent)?.needsSpec ?? false;
}

/** The uid, or else the address, of the object whose deletion would take this one. */
export function implicitOwnerOf(kind: Kind, object: Json): string | null {
  const ownership = BY_DEPENDENT.get(kind);
  const { namespace = '', name, uid } = ownership?.reference(object) ?? {};
  if (!ownership || !name) return null;
  return uid ? boundedKey(uid) : addressOf({ kind: ownership.owner, namespace, name });
}

/** The values of `implicitOwner` that mean this object. */
export function implicitOwnerKeysOf(owner: Identity): string[] {
  return BY_OWNER.has(owner.kind) ? [owner.uid, addressOf(owner)] : [];
}
