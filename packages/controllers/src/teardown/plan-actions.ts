import {
  addressOf,
  describeObject,
  type Finalization,
  hasChange,
  type InputObject,
  type LiveObject,
  type PlanInput,
  type Step,
  type StepReason,
} from '@sexton/model';
import { isClusterMade, isReasonToKeep, neededBy, objectionTo, ofOtherInstallation } from './objections.ts';
import type { Reach } from './reach.ts';

type Ruling = Pick<Step, 'action' | 'reason' | 'detail'>;

const ABSENT = {
  'not-found': 'The API server does not have it.',
  'crd-gone': 'No CRD defines its kind.',
  'kind-removed': 'Kubernetes no longer has its kind.',
};
const REPLACED = 'was created after the teardown began';

export const TO_DELETE: Ruling = { action: 'delete', reason: 'named', detail: 'It is in the input.' };

export function liveObjectOf({ found }: Pick<InputObject, 'found'>): LiveObject | undefined {
  return found.type === 'present' ? found.occupant : undefined;
}

/**
 * What becomes of each object of the input. Keeping one can mean keeping others: what it needs, the
 * controller of its finalizers, and whatever would take any of those with it.
 */
export function ruleOn(survey: PlanInput, reach: Reach, decider: number): Map<InputObject, Ruling> {
  const { wanted, protection, installations, mayStrand } = survey;
  const keepsNeeds = hasChange(decider, 'teardown-keeps-needs');
  const rulings = new Map(wanted.map((each) => [each, firstRulingOn(each)]));
  const byAddress = new Map(wanted.map((each) => [addressOf(each), each]));
  const addresses = new Set(byAddress.keys());
  const staying = new Map<string, string>();
  const limits = { decider, protection, namedKinds: [...new Set(wanted.map(({ kind }) => kind))], staying };
  const isOpen = (each: InputObject): boolean =>
    rulings.get(each)?.action === 'delete' && !liveObjectOf(each)?.terminating;
  const openAmong = (some: readonly string[]): InputObject[] =>
    some.flatMap((address) => byAddress.get(address) ?? []).filter(isOpen);
  const needsOf = ({ dependsOn, needs }: InputObject): InputObject[] =>
    openAmong(keepsNeeds ? [...dependsOn, ...needs] : dependsOn);
  const objectionOf = (each: InputObject): StepReason | undefined => {
    const occupant = liveObjectOf(each);
    if (!occupant || !isOpen(each)) return undefined;
    const foreign =
      hasChange(decider, 'teardown-installations') && ofOtherInstallation(each.belongsTo, installations);
    return foreign || objectionTo(occupant, reach, limits);
  };

  const keep = (first: InputObject, objection: StepReason): void => {
    const found = new Map([[first, objection]]);
    for (const [each, why] of found) {
      // A reason of its own is the one to show, as it would stay for that alone.
      const own = keepsNeeds && each !== first ? objectionOf(each) : undefined;
      rulings.set(each, { action: 'keep', ...(own && isReasonToKeep(own) ? own : why) });
      staying.set(liveObjectOf(each)?.uid ?? '', 'is kept');
      for (const needed of needsOf(each)) if (!found.has(needed)) found.set(needed, neededBy(each));
    }
  };

  const successors = wanted.filter(
    (each) => rulings.get(each)?.action === 'replaced' && !isClusterMade(each, addresses),
  );
  for (const each of successors) staying.set(liveObjectOf(each)?.uid ?? '', REPLACED);
  for (const each of keepsNeeds ? successors : [])
    for (const needed of needsOf(each)) if (isOpen(needed)) keep(needed, neededBy(each));

  // Each round may keep more, and so give the next more to object to.
  let keptBefore: number;
  do {
    keptBefore = staying.size;
    for (const each of wanted) {
      const objection = objectionOf(each);
      if (objection && isReasonToKeep(objection)) keep(each, objection);
      else if (objection) rulings.set(each, { action: 'fail', ...objection });
    }
    if (!keepsNeeds || mayStrand) continue;
    for (const left of leftBehind(survey, reach, rulings))
      for (const controller of openAmong(left.controllers))
        if (isOpen(controller)) keep(controller, finalizing(left));
  } while (staying.size > keptBefore);

  for (const { controllers, failure } of keepsNeeds && !mayStrand ? survey.finalizations : []) {
    const detail = `Sexton cannot tell whether objects that stay need it for their finalizers. ${failure} Lift the cause, or name what to do without in --skip-lists.`;
    for (const controller of failure ? openAmong(controllers) : [])
      rulings.set(controller, { action: 'fail', reason: 'finalizers-unknown', detail });
  }
  return rulings;
}

/** The uids whose dependents go: those that are to be deleted, and those that an earlier run has deleted. */
export function departingOwners({ wanted }: PlanInput, doomed: readonly LiveObject[]): string[] {
  const gone = wanted.flatMap((each) =>
    each.pinned && each.pinned !== liveObjectOf(each)?.uid ? each.pinned : [],
  );
  return [...doomed.map(({ uid }) => uid), ...gone];
}

export function doomedBy(rulings: ReadonlyMap<InputObject, Ruling>): LiveObject[] {
  return [...rulings].flatMap(([each, { action }]) => (action === 'delete' && liveObjectOf(each)) || []);
}

/** The objects with finalizers that these rulings leave in the cluster, under their controllers. */
export function leftBehind(
  survey: PlanInput,
  reach: Reach,
  rulings: ReadonlyMap<InputObject, Ruling>,
): Finalization[] {
  if (survey.finalizations.length === 0) return [];
  const doomed = doomedBy(rulings);
  const owners = departingOwners(survey, doomed);
  const awaited = [...rulings].flatMap(([each, { action }]) => (action === 'keep' ? [] : each.awaited));
  const taken = [...awaited, ...reach.dependentsOf(owners), ...reach.contentsOf(doomed, owners).keys()];
  const going = new Set([...owners, ...taken.map(({ uid }) => uid)]);
  return survey.finalizations
    .map((each) => ({ ...each, objects: each.objects.filter(({ uid }) => !going.has(uid)) }))
    .filter(({ objects }) => objects.length > 0);
}

function finalizing({ objects }: Finalization): StepReason {
  const [first = ''] = objects.slice(0, 1).map(describeObject);
  const which =
    objects.length > 1 ? `${first} and ${objects.length - 1} more, which stay` : `${first}, which stays`;
  return { reason: 'needed', detail: `It removes the finalizers of ${which}.` };
}

function firstRulingOn({ found, pinned }: InputObject): Ruling {
  if (found.type === 'absent')
    return { action: 'absent', reason: found.reason, detail: ABSENT[found.reason] };
  if (found.type === 'failed') return { action: 'fail', reason: found.reason, detail: found.message };
  if (pinned === null || pinned === found.occupant.uid) return TO_DELETE;
  return {
    action: 'replaced',
    reason: 'new-uid',
    detail: `It ${REPLACED}. Once that has finished, a new one can delete it.`,
  };
}
