import {
  addressOf,
  describeInstallation,
  describeObject,
  type Kind,
  type LiveObject,
  namedKindsAmong,
  type ObjectName,
  otherInstallations,
  type Protection,
  type ProtectionMarks,
  type StepReason,
  whyProtected,
} from '@sexton/model';
import type { Reach } from './reach.ts';

/** What the cluster puts into a namespace by itself. Events and Leases are not even listed. */
const CLUSTER_MADE: readonly (readonly [Kind, RegExp])[] = [
  ['ServiceAccount', /^default$/],
  ['ConfigMap', /^(kube-root-ca|openshift-service-ca)\.crt$/],
  ['Secret', /^default-token-[a-z0-9]{5}$/],
];

export interface Limits {
  /** The version of the logic to judge by. */
  readonly decider: number;
  readonly protection: Protection;
  readonly namedKinds: readonly Kind[];
  /** The objects of the input that are to stay, by uid, each with words that can follow its name. */
  readonly staying: ReadonlyMap<string, string>;
}

/** `addresses` are those of the input. A Service's Endpoints have its name, and no ownerReference. */
export function isClusterMade(object: ObjectName, addresses: ReadonlySet<string>): boolean {
  if (object.kind === 'Endpoints') return addresses.has(addressOf({ ...object, kind: 'Service' }));
  return CLUSTER_MADE.some(([kind, name]) => kind === object.kind && name.test(object.name));
}

/** Of a container's contents, those that someone must agree to lose. */
export function isExtra(content: LiveObject, addresses: ReadonlySet<string>): boolean {
  return !content.terminating && !isClusterMade(content, addresses);
}

export function shieldOf(
  object: ObjectName & ProtectionMarks,
  { protection, namedKinds }: Omit<Limits, 'staying'>,
): StepReason | undefined {
  if (object.keptBy) return { reason: 'keep', detail: `It is marked ${object.keptBy}.` };
  const why = whyProtected(object, protection, namedKinds);
  return why
    ? {
        reason: 'protected',
        detail: `It ${why}. ${/--protect/.test(why) ? '' : '--unprotect lifts that.'}`.trim(),
      }
    : undefined;
}

/** What the guards have against deleting an object, for its own sake or for what would go with it. */
export function objectionTo(root: LiveObject, reach: Reach, limits: Limits): StepReason | undefined {
  const own = shieldOf(root, limits);
  if (own) return own;
  const taken = reach.takenBy(root);
  const namedKindsFor = namedKindsAmong([root, ...taken], limits.namedKinds);
  for (const occupant of taken.filter(({ terminating }) => !terminating)) {
    const { uid, keptBy } = occupant;
    const why = keptBy
      ? `is marked ${keptBy}`
      : (whyProtected(occupant, limits.protection, namedKindsFor(occupant)) ?? limits.staying.get(uid));
    if (why)
      return {
        reason: 'takes-protected',
        detail: `Deleting it would take ${describeObject(occupant)} with it, which ${why}.`,
      };
  }
  const obstacle = reach.obstacleTo(root, taken);
  return obstacle
    ? { reason: 'blast-radius-unknown', detail: `Sexton cannot tell what would go with it. ${obstacle}` }
    : undefined;
}

export function neededBy(user: ObjectName): StepReason {
  return { reason: 'needed', detail: `${describeObject(user)} needs it, and stays.` };
}

export function ofOtherInstallation(
  belongsTo: readonly string[],
  own: readonly string[],
): StepReason | undefined {
  const [other] = otherInstallations(belongsTo, own);
  return other === undefined
    ? undefined
    : {
        reason: 'other-installation',
        detail: `It belongs to ${describeInstallation(other)}, and not to the input's installation.`,
      };
}

/** These leave an object where it is, and the teardown goes on. Any other objection stops it. */
export function isReasonToKeep({ reason }: Pick<StepReason, 'reason'>): boolean {
  return ['keep', 'protected', 'takes-protected', 'needed', 'other-installation'].includes(reason);
}
