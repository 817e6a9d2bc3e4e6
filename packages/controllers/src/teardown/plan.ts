import { isContainer, LiveInventory } from '@sexton/guards';
import {
  addressOf,
  DECIDER_VERSION,
  describeObject,
  hasChange,
  identityOf,
  isCustomKind,
  type LiveObject,
  NAMESPACE,
  nameOf,
  type Plan,
  type PlanInput,
  type Step,
} from '@sexton/model';
import { type EarlyPhase, earlyPhases } from './early.ts';
import { isExtra } from './objections.ts';
import {
  departingOwners,
  leftBehind,
  liveObjectOf,
  liveObjectsOf,
  objectsToDelete,
  planActions,
  TO_DELETE,
} from './plan-actions.ts';
import { byPlace, type Place, placeOf, placesInOrder } from './stages.ts';

type Placed = Omit<Step, 'wave'> & Place;
/** An object, and the Namespace or the CRD that takes it. */
type Content = [LiveObject, LiveObject];

/** Which uids to delete, in which order, and what else that takes. Replay makes the plan again from the same input. */
export function planTeardown(input: PlanInput, decider: number = DECIDER_VERSION): Plan {
  const { wanted } = input;
  const present = liveObjectsOf(wanted);
  const inventory = new LiveInventory(input.surroundings, present);
  const actions = planActions(input, inventory, decider);
  const toDelete = objectsToDelete(actions);
  const isFinalizersFirst = hasChange(decider, 'teardown-finalizers-first');
  const early: EarlyPhase = isFinalizersFirst ? earlyPhases(input, inventory) : () => undefined;
  const places = placesInOrder(wanted, (each) => {
    const live = liveObjectOf(each);
    if (live) return actions.get(each)?.action === 'delete' ? early(live) : undefined;
    // An earlier run has deleted it, and its dependents still wait for their controller.
    return isFinalizersFirst && each.awaited.length > 0 ? 'objects' : undefined;
  });

  const [named, addresses] = [new Set(present.map(({ uid }) => uid)), new Set(wanted.map(addressOf))];
  const owners = departingOwners(input, toDelete);
  const contents = [...inventory.contentsOf(toDelete, owners)].filter(([{ uid }]) => !named.has(uid));
  const extras = contents.filter(([each, container]) => isExtra(each, addresses) && !container.terminating);

  const awaitsOf = ({ uid }: LiveObject): Step['awaits'] =>
    inventory
      .dependentsOf([uid])
      .filter(({ finalizers }) => finalizers.length > 0)
      .map(identityOf);
  const namedSteps = wanted.map((each): Placed => {
    const [live, planned] = [liveObjectOf(each), actions.get(each) ?? TO_DELETE];
    const awaits =
      live && planned.action === 'delete' ? awaitsOf(live) : planned.action === 'keep' ? [] : each.awaited;
    const place = places.get(each) ?? placeOf(each.kind);
    return { ...nameOf(each), uid: live?.uid ?? null, source: each.source, awaits, ...place, ...planned };
  });
  const unnamedSteps = needingControllers(contents, extras, early).map(([each, container]): Placed => {
    const detail = each.terminating
      ? `It is going already, and ${describeObject(container)} would wait for it.`
      : `It would go with ${describeObject(container)}.`;
    const planned = { action: 'delete', reason: each.terminating ? 'leaving' : 'extra', detail } as const;
    const place = placeOf(each.kind, early(each));
    return { ...identityOf(each), source: null, awaits: awaitsOf(each), ...place, ...planned };
  });
  const dependents = inventory.dependentsOf(owners).filter(({ uid }) => !named.has(uid));
  const leaving = new Set(toDelete.map(addressOf));
  return {
    steps: inWaves([...namedSteps, ...unnamedSteps]),
    extras: [
      ...objectsToDelete(new Map([...actions].filter(([{ role }]) => role === 'leftover'))).flatMap((each) =>
        each.terminating ? [] : { ...identityOf(each), container: 'the release' },
      ),
      ...extras.map(([each, container]) => ({ ...identityOf(each), container: describeObject(container) })),
    ],
    dependents: dependents.map(identityOf),
    leftWithFinalizers: leftBehind(input, inventory, actions).flatMap(({ controllers, objects }) =>
      objects.map((each) => ({ ...each, isStranded: controllers.some((address) => leaving.has(address)) })),
    ),
  };
}

/**
 * Left to their CRD or their Namespace, these would outlast the operator that their finalizers need.
 * So those that are going already are waited for, and the extras that no other takes are deleted.
 */
function needingControllers(
  contents: readonly Content[],
  extras: readonly Content[],
  early: EarlyPhase,
): Content[] {
  const extraUids = new Set(extras.map(([{ uid }]) => uid));
  return contents.filter(([each, container]) => {
    const { kind, uid, ownerUids, terminating } = each;
    // A volume is left to go after its claim. Deleted first, it can leave its disk behind.
    if (each.implicitOwner && each.namespace === '' && container.kind === NAMESPACE) return false;
    return (
      (isCustomKind(kind) || (!isContainer(each) && early(each))) &&
      (terminating || (extraUids.has(uid) && !ownerUids.some((owner) => extraUids.has(owner))))
    );
  });
}

function inWaves(steps: readonly Placed[]): Step[] {
  const sorted = steps.toSorted((a, b) => byPlace(a, b) || (addressOf(a) < addressOf(b) ? -1 : 1));
  const waves = new Map<string, number>();
  return sorted.map(({ phase, depth, ...step }) => {
    const place = `${step.stage}/${phase}/${depth}`;
    if (step.action !== 'delete' && step.awaits.length === 0) return { ...step, wave: null };
    if (!waves.has(place)) waves.set(place, waves.size);
    return { ...step, wave: waves.get(place) ?? null };
  });
}
