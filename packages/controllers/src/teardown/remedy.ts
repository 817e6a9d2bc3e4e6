import { LiveInventory, whyKeptAmong } from '@sexton/guards';
import {
  addressOf,
  type LiveObject,
  NAMESPACE,
  type ObjectName,
  otherInstallations,
  type Plan,
  type PlanInput,
  type Protection,
  uniqueBy,
  whyProtected,
} from '@sexton/model';
import { liveObjectsOf } from './plan-actions.ts';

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

export function remedyFor(input: PlanInput, { steps }: Plan): Remedy {
  const { wanted, protection, installations } = input;
  const kept = new Set(steps.filter(({ action }) => action === 'keep').map(addressOf));
  const roots = wanted.filter((each) => kept.has(addressOf(each)) && !isPartOfCluster(each));
  const inventory = new LiveInventory(input.surroundings, liveObjectsOf(wanted));
  const inTheWay = liveObjectsOf(roots)
    .flatMap((root) => [root, ...inventory.takenBy(root)])
    .filter(({ terminating }) => !terminating);
  const objects = uniqueBy(inTheWay, ({ uid }) => uid);
  const namedKinds = [...new Set(wanted.map(({ kind }) => kind))];
  const whyKept = whyKeptAmong(objects, protection, namedKinds);
  // What would still keep an object once its mark is off.
  const causeOf = (each: LiveObject) => whyKept({ ...each, keptBy: null })?.type;
  const liftable = objects.filter((each) => causeOf(each) && causeOf(each) !== 'protect-flag');
  const others = roots.flatMap(({ belongsTo }) => otherInstallations(belongsTo, installations));
  return {
    marked: objects.filter(({ keptBy }) => keptBy),
    unprotect: [...new Set(liftable.map((each) => patternFor(each, protection)))],
    protectedByFlag: objects.filter((each) => causeOf(each) === 'protect-flag'),
    installations: [...new Set(others)],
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
