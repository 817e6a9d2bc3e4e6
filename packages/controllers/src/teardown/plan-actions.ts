import {
  describeKeepCause,
  type KeepCause,
  type LiveInventory,
  type TeardownObjection,
  toStepReason,
} from '@sexton/guards';
import {
  addressOf,
  type Finalization,
  hasChange,
  type InputObject,
  type LiveObject,
  type PlanInput,
  type Step,
} from '@sexton/model';
import { isMadeForInput, isReasonToKeep, neededBy, objectionTo, ofOtherInstallation } from './objections.ts';

type PlannedAction = Pick<Step, 'action' | 'reason' | 'detail'>;

const ABSENT = {
  'not-found': 'The API server does not have it.',
  'crd-gone': 'No CRD defines its kind.',
  'kind-removed': 'Kubernetes no longer has its kind.',
};
const REPLACED: KeepCause = { type: 'newer-than-plan' };

export const TO_DELETE: PlannedAction = { action: 'delete', reason: 'named', detail: 'It is in the input.' };

export function liveObjectOf({ found }: Pick<InputObject, 'found'>): LiveObject | undefined {
  return found.type === 'present' ? found.occupant : undefined;
}

export function liveObjectsOf(objects: readonly Pick<InputObject, 'found'>[]): LiveObject[] {
  return objects.flatMap((each) => liveObjectOf(each) ?? []);
}

/**
 * What becomes of each object of the input. Keeping one can mean keeping others: what it needs, the
 * controller of its finalizers, and whatever would take any of those with it.
 */
export function planActions(
  input: PlanInput,
  inventory: LiveInventory,
  decider: number,
): Map<InputObject, PlannedAction> {
  const { wanted, protection, installations, mayStrand } = input;
  const keepsNeeds = hasChange(decider, 'teardown-keeps-needs');
  const actions = new Map(wanted.map((each) => [each, initialActionFor(each)]));
  const byAddress = new Map(wanted.map((each) => [addressOf(each), each]));
  const addresses = new Set(byAddress.keys());
  const staying = new Map<string, KeepCause>();
  const limits = { protection, namedKinds: [...new Set(wanted.map(({ kind }) => kind))], staying };
  const isStillToDelete = (each: InputObject): boolean =>
    actions.get(each)?.action === 'delete' && !liveObjectOf(each)?.terminating;
  const stillToDelete = (some: readonly string[]): InputObject[] =>
    some.flatMap((address) => byAddress.get(address) ?? []).filter(isStillToDelete);
  const needsOf = ({ dependsOn, needs }: InputObject): InputObject[] =>
    stillToDelete(keepsNeeds ? [...dependsOn, ...needs] : dependsOn);
  const objectionOf = (each: InputObject): TeardownObjection | undefined => {
    const live = liveObjectOf(each);
    if (!live || !isStillToDelete(each)) return undefined;
    const foreign =
      hasChange(decider, 'teardown-installations') && ofOtherInstallation(each.belongsTo, installations);
    return foreign || objectionTo(live, inventory, limits);
  };

  const keep = (first: InputObject, objection: TeardownObjection): void => {
    const found = new Map([[first, objection]]);
    for (const [each, why] of found) {
      // If it would stay anyway for a reason of its own, that is the reason to show.
      const own = keepsNeeds && each !== first ? objectionOf(each) : undefined;
      actions.set(each, { action: 'keep', ...toStepReason(own && isReasonToKeep(own) ? own : why) });
      staying.set(liveObjectOf(each)?.uid ?? '', { type: 'kept-by-plan' });
      for (const needed of needsOf(each)) if (!found.has(needed)) found.set(needed, neededBy(each));
    }
  };

  const successors = wanted.filter(
    (each) => actions.get(each)?.action === 'replaced' && !isMadeForInput(each, addresses),
  );
  for (const each of successors) staying.set(liveObjectOf(each)?.uid ?? '', REPLACED);
  for (const each of keepsNeeds ? successors : [])
    for (const needed of needsOf(each)) if (isStillToDelete(needed)) keep(needed, neededBy(each));

  // Keeping one object can raise an objection to another, so repeat until nothing more is kept.
  let keptBefore: number;
  do {
    keptBefore = staying.size;
    for (const each of wanted) {
      const objection = objectionOf(each);
      if (objection && isReasonToKeep(objection)) keep(each, objection);
      else if (objection) actions.set(each, { action: 'fail', ...toStepReason(objection) });
    }
    // Without its record, what a flag could still let go of a release could not be asked for again.
    const [blocked] = wanted.filter((each) => !each.role && isKeptByDefault(each, actions.get(each)));
    for (const record of wanted)
      if (blocked && record.role === 'record' && isStillToDelete(record)) keep(record, neededBy(blocked));
    if (!keepsNeeds || mayStrand) continue;
    for (const left of leftBehind(input, inventory, actions))
      for (const controller of stillToDelete(left.controllers))
        if (isStillToDelete(controller)) keep(controller, { reason: 'needed', finalizes: left.objects });
  } while (staying.size > keptBefore);

  for (const { controllers, failure } of keepsNeeds && !mayStrand ? input.finalizations : []) {
    if (!failure) continue;
    for (const controller of stillToDelete(controllers))
      actions.set(controller, { action: 'fail', ...toStepReason({ reason: 'finalizers-unknown', failure }) });
  }
  return actions;
}

/** A keep mark, and what the marked object needs, stay for good. Helm too drops the record of a release that has those. */
function isKeptByDefault(object: InputObject, planned: PlannedAction | undefined): boolean {
  return planned?.action === 'keep' && planned.reason === 'protected' && !liveObjectOf(object)?.keptBy;
}

/** The uids whose dependents go: those that are to be deleted, and those that an earlier run has deleted. */
export function departingOwners({ wanted }: PlanInput, toDelete: readonly LiveObject[]): string[] {
  const gone = wanted.flatMap((each) =>
    each.pinned && each.pinned !== liveObjectOf(each)?.uid ? each.pinned : [],
  );
  return [...toDelete.map(({ uid }) => uid), ...gone];
}

export function objectsToDelete(actions: ReadonlyMap<InputObject, PlannedAction>): LiveObject[] {
  return [...actions].flatMap(([each, { action }]) => (action === 'delete' && liveObjectOf(each)) || []);
}

/** The objects with finalizers that these actions leave in the cluster, under their controllers. */
export function leftBehind(
  input: PlanInput,
  inventory: LiveInventory,
  actions: ReadonlyMap<InputObject, PlannedAction>,
): Finalization[] {
  if (input.finalizations.length === 0) return [];
  const toDelete = objectsToDelete(actions);
  const owners = departingOwners(input, toDelete);
  const awaited = [...actions].flatMap(([each, { action }]) => (action === 'keep' ? [] : each.awaited));
  const taken = [
    ...awaited,
    ...inventory.dependentsOf(owners),
    ...inventory.contentsOf(toDelete, owners).keys(),
  ];
  const going = new Set([...owners, ...taken.map(({ uid }) => uid)]);
  return input.finalizations
    .map((each) => ({ ...each, objects: each.objects.filter(({ uid }) => !going.has(uid)) }))
    .filter(({ objects }) => objects.length > 0);
}

function initialActionFor({ found, pinned }: InputObject): PlannedAction {
  if (found.type === 'absent')
    return { action: 'absent', reason: found.reason, detail: ABSENT[found.reason] };
  if (found.type === 'failed') return { action: 'fail', reason: found.reason, detail: found.message };
  if (pinned === null || pinned === found.occupant.uid) return TO_DELETE;
  return {
    action: 'replaced',
    reason: 'new-uid',
    detail: `It ${describeKeepCause(REPLACED)}. Once that has finished, a new one can delete it.`,
  };
}
