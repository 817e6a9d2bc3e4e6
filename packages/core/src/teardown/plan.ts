import { isCustomKind } from '../kinds/built-in-kinds.ts';
import { addressOf, describeObject, identityOf, nameOf } from '../objects/identity.ts';
import { Problem } from '../problem.ts';
import { isClusterMade, isReasonToKeep, objectionTo } from './objections.ts';
import { isContainer, Reach } from './reach.ts';
import type { Named, Occupant, Plan, Step, Survey, Wanted } from './schema.ts';
import { type Place, placesInOrder, stageOf } from './stages.ts';

type Ruling = Pick<Step, 'action' | 'reason' | 'detail'>;

const ABSENT = {
  'not-found': 'The API server does not have it.',
  'crd-gone': 'The cluster has no CRD for its kind.',
};
const REPLACED = 'was created after the teardown began';

/** Which uids to delete, in which order, and what else that takes. Replay makes the plan again from the same survey. */
export function planTeardown(survey: Survey): Plan {
  const { wanted } = survey;
  const places = requireOrder(wanted);
  const reach = new Reach(survey.surroundings);
  const rulings = ruleOn(survey, reach);
  const doomed = wanted.flatMap((each) => (rulings.get(each)?.action === 'delete' && occupantOf(each)) || []);

  const named = new Set(wanted.flatMap((each) => occupantOf(each)?.uid ?? []));
  const addresses = new Set(wanted.map(addressOf));
  const owners = [...doomed, ...wanted.flatMap(({ pinned }) => (pinned ? { uid: pinned } : []))];
  const dependents = new Set(reach.dependentsOf(owners).filter(({ uid }) => !named.has(uid)));
  const extras = new Map<Occupant, string>();
  for (const container of doomed.filter(({ terminating }) => !terminating)) {
    for (const each of reach.takenBy([container])) {
      const isExtra =
        !named.has(each.uid) && !dependents.has(each) && !each.terminating && !isClusterMade(each, addresses);
      if (isExtra && !extras.has(each)) extras.set(each, describeObject(container));
    }
  }

  const awaitsOf = (occupant: Occupant): Step['awaits'] => {
    const owned = reach.dependentsOf([occupant]);
    const going = new Set([occupant, ...owned].map(({ uid }) => uid));
    return owned
      .filter(
        ({ finalizers, ownerUids }) => finalizers.length > 0 && ownerUids.every((uid) => going.has(uid)),
      )
      .map(identityOf);
  };
  const toStep = (
    name: Named | Occupant,
    occupant: Occupant | undefined,
    ruling: Ruling,
    place: Place,
  ): Step & Place => ({
    ...nameOf(name),
    uid: occupant?.uid ?? null,
    ...ruling,
    source: 'source' in name ? name.source : null,
    ...place,
    wave: null,
    awaits: occupant && ruling.action === 'delete' && !isContainer(occupant) ? awaitsOf(occupant) : [],
  });
  // Left to their CRD or their Namespace, these would go after the operator that their finalizers need.
  const extraUids = new Set([...extras.keys()].map(({ uid }) => uid));
  const early = [...extras].filter(
    ([{ kind, ownerUids }]) => isCustomKind(kind) && !ownerUids.some((uid) => extraUids.has(uid)),
  );
  const steps = [
    ...wanted.map((each) =>
      toStep(
        each,
        occupantOf(each),
        rulings.get(each) ?? TO_DELETE,
        places.get(each) ?? { stage: 0, depth: 0 },
      ),
    ),
    ...early.map(([each, container]) =>
      toStep(
        each,
        each,
        { action: 'delete', reason: 'extra', detail: `It would go with ${container}.` },
        { stage: stageOf(each.kind), depth: 0 },
      ),
    ),
  ];
  return {
    steps: inWaves(steps),
    extras: [...extras].map(([each, container]) => ({ ...identityOf(each), container })),
    dependents: [...dependents].map(identityOf),
  };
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
function ruleOn({ wanted, protection }: Survey, reach: Reach): Map<Wanted, Ruling> {
  const rulings = new Map(wanted.map((each) => [each, firstRulingOn(each)]));
  const byAddress = new Map(wanted.map((each) => [addressOf(each), each]));
  const addresses = new Set(byAddress.keys());
  const staying = new Map<string, string>();
  const limits = { protection, namedKinds: [...new Set(wanted.map(({ kind }) => kind))], staying };
  const isOpen = (each: Wanted): boolean =>
    rulings.get(each)?.action === 'delete' && !occupantOf(each)?.terminating;
  for (const each of wanted) {
    if (rulings.get(each)?.action === 'replaced' && !isClusterMade(each, addresses))
      staying.set(occupantOf(each)?.uid ?? '', REPLACED);
  }

  for (let known = -1; known < staying.size; ) {
    known = staying.size;
    for (const each of wanted) {
      const occupant = occupantOf(each);
      const objection = occupant && isOpen(each) && objectionTo(occupant, reach, limits);
      if (!objection) continue;
      rulings.set(each, { action: isReasonToKeep(objection) ? 'keep' : 'fail', ...objection });
      const kept = isReasonToKeep(objection) ? [each] : [];
      for (const keeper of kept) {
        staying.set(occupantOf(keeper)?.uid ?? '', 'is kept');
        for (const needed of keeper.dependsOn
          .flatMap((address) => byAddress.get(address) ?? [])
          .filter(isOpen)) {
          rulings.set(needed, {
            action: 'keep',
            reason: 'needed',
            detail: `${describeObject(keeper)} depends on it, and is kept.`,
          });
          kept.push(needed);
        }
      }
    }
  }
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

function inWaves(steps: readonly (Step & Place)[]): Step[] {
  const sorted = steps.toSorted(
    (a, b) => a.stage - b.stage || a.depth - b.depth || (addressOf(a) < addressOf(b) ? -1 : 1),
  );
  const waves = new Map<string, number>();
  return sorted.map(({ depth, ...step }) => {
    const place = `${step.stage}/${depth}`;
    if (step.action !== 'delete') return step;
    if (!waves.has(place)) waves.set(place, waves.size);
    return { ...step, wave: waves.get(place) ?? null };
  });
}
