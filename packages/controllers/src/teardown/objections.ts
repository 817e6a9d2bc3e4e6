import {
  type KeepCause,
  type LiveInventory,
  type Objection,
  type TeardownObjection,
  whyKept,
  whyKeptAmong,
} from '@sexton/guards';
import {
  addressOf,
  isClusterMade,
  type Kind,
  type LiveObject,
  type ObjectName,
  otherInstallations,
  type Protection,
  type ProtectionMarks,
  type StepReason,
} from '@sexton/model';

export interface TeardownLimits {
  readonly protection: Protection;
  readonly namedKinds: readonly Kind[];
  /** The objects of the input that are to stay, by uid. */
  readonly staying: ReadonlyMap<string, KeepCause>;
}

/** What the cluster makes by itself, given the `addresses` of the input. A Service's Endpoints have its name, and no ownerReference. */
export function isMadeForInput(object: ObjectName, addresses: ReadonlySet<string>): boolean {
  return object.kind === 'Endpoints'
    ? addresses.has(addressOf({ ...object, kind: 'Service' }))
    : isClusterMade(object);
}

/** Of a container's contents, those that someone must agree to lose. */
export function isExtra(content: LiveObject, addresses: ReadonlySet<string>): boolean {
  return !content.terminating && !isMadeForInput(content, addresses);
}

export function ownObjection(
  object: ObjectName & ProtectionMarks,
  { protection, namedKinds }: Omit<TeardownLimits, 'staying'>,
): Objection | undefined {
  const cause = whyKept(object, protection, namedKinds);
  return cause ? { reason: cause.type === 'marked' ? 'keep' : 'protected', cause } : undefined;
}

/** The guards' objection to deleting an object, because of what it is or of what would go with it. */
export function objectionTo(
  root: LiveObject,
  inventory: LiveInventory,
  limits: TeardownLimits,
): Objection | undefined {
  const own = ownObjection(root, limits);
  if (own) return own;
  const taken = inventory.takenBy(root);
  const causeFor = whyKeptAmong([root, ...taken], limits.protection, limits.namedKinds);
  for (const object of taken.filter(({ terminating }) => !terminating)) {
    const cause = causeFor(object) ?? limits.staying.get(object.uid);
    if (cause) return { reason: 'takes-protected', object, cause };
  }
  const gap = inventory.gapFor(root, taken);
  return gap && { reason: 'blast-radius-unknown', gap };
}

export function neededBy(user: ObjectName): TeardownObjection {
  return { reason: 'needed', by: user };
}

export function ofOtherInstallation(
  belongsTo: readonly string[],
  own: readonly string[],
): TeardownObjection | undefined {
  const [installation] = otherInstallations(belongsTo, own);
  return installation === undefined ? undefined : { reason: 'other-installation', installation };
}

/** These leave an object where it is, and the teardown goes on. Any other objection stops it. */
export function isReasonToKeep({ reason }: Pick<StepReason, 'reason'>): boolean {
  return ['keep', 'protected', 'takes-protected', 'needed', 'other-installation'].includes(reason);
}
