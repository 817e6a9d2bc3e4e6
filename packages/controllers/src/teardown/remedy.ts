import { LiveInventory } from '@sexton/guards';
import {
  addressOf,
  type LiveObject,
  NAMESPACE,
  type ObjectName,
  otherInstallations,
  type Plan,
  type PlanInput,
  type Protection,
  whyProtected,
} from '@sexton/model';
import { liveObjectOf } from './plan-actions.ts';

/** What a user must change for a plan to remove all of its input. */
export interface Remedy {
  /** Each with the key of its keep mark. */
  readonly marked: readonly LiveObject[];
  /** Values for `--unprotect`. */
  readonly unprotect: readonly string[];
  /** What `--protect` covers, which no other flag lifts. */
  readonly protectedByFlag: readonly LiveObject[];
  /** Values for `--installation`. */
  readonly installations: readonly string[];
}

export function remedyFor(
  { wanted, surroundings, protection, installations }: PlanInput,
  { steps }: Plan,
): Remedy {
  const kept = new Set(steps.filter(({ action }) => action === 'keep').map(addressOf));
  const roots = wanted.filter((each) => kept.has(addressOf(each)) && !isPartOfCluster(each));
  const inventory = new LiveInventory(
    surroundings,
    wanted.flatMap((each) => liveObjectOf(each) ?? []),
  );
  const inTheWay = roots
    .flatMap((each) => liveObjectOf(each) ?? [])
    .flatMap((root) => [root, ...inventory.takenBy(root)])
    .filter(({ terminating }) => !terminating);
  const objects = [...new Map(inTheWay.map((each) => [each.uid, each])).values()];
  const namedKinds = [...new Set(wanted.map(({ kind }) => kind))];
  const protectedObjects = objects.filter((each) => whyProtected(each, protection, namedKinds));
  const protectedByFlag = new Set(
    protectedObjects.filter((each) => whyProtected(each, protection, namedKinds)?.type === 'protect-flag'),
  );
  return {
    marked: objects.filter(({ keptBy }) => keptBy),
    unprotect: [
      ...new Set(
        protectedObjects.flatMap((each) => (protectedByFlag.has(each) ? [] : patternFor(each, protection))),
      ),
    ],
    protectedByFlag: [...protectedByFlag],
    installations: [
      ...new Set(roots.flatMap(({ belongsTo }) => otherInstallations(belongsTo, installations))),
    ],
  };
}

/** A manifest may well name one of these, and nobody should be advised to delete it. */
function isPartOfCluster({ kind, name }: ObjectName): boolean {
  return kind === 'Node' || (kind === NAMESPACE && /^(default|kube-(system|public|node-lease))$/.test(name));
}

/** Where a whole namespace is protected, so are a workload's Pods, whose names change. */
function patternFor({ kind, namespace, name }: ObjectName, protection: Protection): string {
  const anything = { kind: 'ConfigMap', namespace, name: 'anything', keptBy: null, partOf: null };
  if (namespace === '') return `${kind}/${name}`;
  return whyProtected(anything, protection, []) ? `*/${namespace}/*` : `${kind}/${namespace}/${name}`;
}
