import { DECIDER_VERSION } from '../decide/decider-version.ts';
import { isCustomKind } from '../kinds/built-in-kinds.ts';
import { describeObject } from '../objects/describe.ts';
import { addressOf, identityOf, nameOf } from '../objects/identity.ts';
import { Problem } from '../problem.ts';
import { isClusterMade, isExtra, isReasonToKeep, objectionTo } from './objections.ts';
import { Reach } from './reach.ts';
import type { Named, Occupant, Plan, Step, StepReason, Survey, Wanted } from './schema.ts';
import { type Place, placesInOrder, stageOf } from './stages.ts';

type Ruling = Pick<Step, 'action' | 'reason' | 'detail'>;

type Placed = Omit<Step, 'wave'> & Place;
/** An object, and the Namespace or the CRD that takes it. */
type Content = [Occupant, Occupant];

const ABSENT = {
  'not-found': 'The API server does not have it.',
  'crd-gone': 'No CRD defines its kind.',
  'kind-removed': 'Kubernetes no longer has its kind.',
};
const REPLACED = 'was created after the teardown began';

/** Which uids to delete, in which order, and what else that takes. Replay makes the plan again from the same survey. */
export function planTeardown(survey: Survey, decider: number = DECIDER_VERSION): Plan {
  const { wanted } = survey;
  const places = requireOrder(wanted);
  const present = wanted.flatMap((each) => occupantOf(each) ?? []);
  const reach = new Reach(survey.surroundings, present);
  const rulings = ruleOn(survey, reach, decider);
  const doomed = wanted.flatMap((each) => (rulings.get(each)?.action === 'delete' && occupantOf(each)) || []);

  const [named, addresses] = [new Set(present.map(({ uid }) => uid)), new Set(wanted.map(addressOf))];
  const gone = wanted.flatMap((each) =>
    each.pinned && each.pinned !== occupantOf(each)?.uid ? each.pinned : [],
  );
  const owners = [...doomed.map(({ uid }) => uid), ...gone];
  const contents = [...reach.contentsOf(doomed, owners)].filter(([{ uid }]) => !named.has(uid));
  const extras = contents.filter(([each, container]) => isExtra(each, addresses) && !container.terminating);

  const awaitsOf = ({ uid }: Occupant): Step['awaits'] =>
    reach
      .dependentsOf([uid])
      .filter(({ finalizers }) => finalizers.length > 0)
      .map(identityOf);
  const namedSteps = wanted.map((each): Placed => {
    const [occupant, ruling] = [occupantOf(each), rulings.get(each) ?? TO_DELETE];
    const awaits =
      occupant && ruling.action === 'delete'
        ? awaitsOf(occupant)
        : ruling.action === 'keep'
          ? []
          : each.awaited;
    return {
      ...nameOf(each),
      uid: occupant?.uid ?? null,
      source: each.source,
      awaits,
      stage: 0,
      depth: 0,
      ...ruling,
      ...places.get(each),
    };
  });
  const unnamedSteps = customResourcesAmong(contents, extras).map(([each, container]): Placed => {
    const detail = each.terminating
      ? `It is going already, and ${describeObject(container)} would wait for it.`
      : `It would go with ${describeObject(container)}.`;
    const ruling = { action: 'delete', reason: each.terminating ? 'leaving' : 'extra', detail } as const;
    return {
      ...identityOf(each),
      source: null,
      awaits: awaitsOf(each),
      stage: stageOf(each.kind),
      depth: 0,
      ...ruling,
    };
  });
  return {
    steps: inWaves([...namedSteps, ...unnamedSteps]),
    extras: extras.map(([each, container]) => ({
      ...identityOf(each),
      container: describeObject(container),
    })),
    dependents: reach
      .dependentsOf(owners)
      .filter(({ uid }) => !named.has(uid))
      .map(identityOf),
  };
}

/**
 * Left to their CRD or their Namespace, these would outlast the operator that their finalizers need.
 * So those that are going already are waited for, and the extras that no other takes are deleted.
 */
function customResourcesAmong(contents: readonly Content[], extras: readonly Content[]): Content[] {
  const extraUids = new Set(extras.map(([{ uid }]) => uid));
  return contents.filter(
    ([{ kind, uid, ownerUids, terminating }]) =>
      isCustomKind(kind) &&
      (terminating || (extraUids.has(uid) && !ownerUids.some((owner) => extraUids.has(owner)))),
  );
}

export function requireOrder<Item extends Named>(named: readonly Item[]): Map<Item, Place> {
  const order = placesInOrder(named);
  if ('places' in order) return order.places;
  const lines = order.cycle.map(
    (each, index) =>
      `  ${each.source}: ${describeObject(each)} needs ${describeObject(order.cycle[index + 1] ?? order.cycle[0] ?? each)}`,
  );
  throw new Problem(
    'input',
    ['The depends-on annotations make a cycle, so nothing was deleted.', ...lines.slice(0, 20)].join('\n'),
  );
}

export function occupantOf({ found }: Wanted): Occupant | undefined {
  return found.type === 'present' ? found.occupant : undefined;
}

const TO_DELETE: Ruling = { action: 'delete', reason: 'named', detail: 'It is in the input.' };

/** Keeping one object can mean keeping others: what it depends on, and whatever would take any of those with it. */
function ruleOn({ wanted, protection }: Survey, reach: Reach, decider: number): Map<Wanted, Ruling> {
  const rulings = new Map(wanted.map((each) => [each, firstRulingOn(each)]));
  const byAddress = new Map(wanted.map((each) => [addressOf(each), each]));
  const addresses = new Set(byAddress.keys());
  const staying = new Map<string, string>();
  const limits = { decider, protection, namedKinds: [...new Set(wanted.map(({ kind }) => kind))], staying };
  const isOpen = (each: Wanted): boolean =>
    rulings.get(each)?.action === 'delete' && !occupantOf(each)?.terminating;
  for (const each of wanted) {
    if (rulings.get(each)?.action === 'replaced' && !isClusterMade(each, addresses))
      staying.set(occupantOf(each)?.uid ?? '', REPLACED);
  }

  const keep = (first: Wanted, objection: StepReason): void => {
    const found = new Map([[first, objection]]);
    for (const [each, why] of found) {
      rulings.set(each, { action: 'keep', ...why });
      staying.set(occupantOf(each)?.uid ?? '', 'is kept');
      for (const needed of each.dependsOn.flatMap((address) => byAddress.get(address) ?? []).filter(isOpen))
        found.set(needed, {
          reason: 'needed',
          detail: `${describeObject(each)} depends on it, and is kept.`,
        });
    }
  };

  // Each round may keep more, and so give the next more to object to.
  let keptBefore: number;
  do {
    keptBefore = staying.size;
    for (const each of wanted) {
      const occupant = occupantOf(each);
      const objection = occupant && isOpen(each) && objectionTo(occupant, reach, limits);
      if (objection && isReasonToKeep(objection)) keep(each, objection);
      else if (objection) rulings.set(each, { action: 'fail', ...objection });
    }
  } while (staying.size > keptBefore);
  return rulings;
}

function firstRulingOn({ found, pinned }: Wanted): Ruling {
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

function inWaves(steps: readonly Placed[]): Step[] {
  const sorted = steps.toSorted(
    (a, b) => a.stage - b.stage || a.depth - b.depth || (addressOf(a) < addressOf(b) ? -1 : 1),
  );
  const waves = new Map<string, number>();
  return sorted.map(({ depth, ...step }) => {
    const place = `${step.stage}/${depth}`;
    if (step.action !== 'delete' && step.awaits.length === 0) return { ...step, wave: null };
    if (!waves.has(place)) waves.set(place, waves.size);
    return { ...step, wave: waves.get(place) ?? null };
  });
}
