import { isContainer, LiveInventory, pauseIn, type TeardownObjection, toStepReason } from '@sexton/guards';
import {
  type AffectedObjects,
  addressOf,
  DECIDER_VERSION,
  elapsedMs,
  hasChange,
  type Instant,
  installationsOf,
  type LiveObject,
  MAX_READ_AGE_MS,
  type StepReason,
  type Target,
  targetOf,
} from '@sexton/model';
import {
  bodyOf,
  epochOf,
  objectNamed,
  protectionOf,
  type Row,
  rowOf,
  stepOf,
  stepsOf,
  teardownAt,
  type View,
} from '@sexton/state';
import {
  isExtra,
  isMadeForInput,
  isReasonToKeep,
  neededBy,
  objectionTo,
  ofOtherInstallation,
  ownObjection,
  type TeardownLimits,
} from './objections.ts';
import { isLongRunning } from './outline.ts';

type StepRow = Row<'teardown_steps'>;

export interface StepVerdict extends StepReason {
  readonly action: 'delete' | 'hold';
  readonly target: Target;
}

/** What a teardown may do to an object at this point in the log. Null if it has nothing to decide about it. */
export function decideStep(
  view: View,
  position: number,
  uid: string,
  decider: number = DECIDER_VERSION,
): StepVerdict | null {
  const [teardown, object] = [teardownAt(view, position), rowOf(view, 'objects', uid)];
  const step = stepOf(view, position, uid);
  if (!teardown || !object || teardown.endedAs || step?.action !== 'delete' || step.wave !== teardown.wave)
    return null;
  if (object.goneAt || object.terminating) return null;
  const limits = limitsOf(view, teardown);
  const sincePlan = (): TeardownObjection | undefined =>
    (teardown.epoch === epochOf(view) ? undefined : { reason: 'new-epoch' }) ??
    pauseIn(view) ??
    (hasChange(decider, 'teardown-installations') ? takenOver(view, step) : undefined) ??
    (hasChange(decider, 'teardown-keeps-needs') ? neededSincePlan(view, step, limits) : undefined);
  const objection = ownObjection(object, limits) ?? (step.hold ? undefined : sincePlan());
  const hold = objection ? toStepReason(objection) : step.hold;
  const { reason, detail } = hold ?? step;
  return { action: hold ? 'hold' : 'delete', target: targetOf(object), reason, detail };
}

/** An objection to an object that another installation has taken over since the plan. */
function takenOver(view: View, { uid, belongsTo }: StepRow): TeardownObjection | undefined {
  return belongsTo ? ofOtherInstallation(installationsOf(bodyOf(view, uid)), belongsTo) : undefined;
}

/** An objection to an object that is needed, directly or not, by one that was to go and now stays. */
function neededSincePlan(
  view: View,
  step: StepRow,
  limits: Omit<TeardownLimits, 'staying'>,
): TeardownObjection | undefined {
  const users = new Set(step.neededBy);
  for (const uid of users) {
    const [user, object] = [stepOf(view, step.teardown, uid), rowOf(view, 'objects', uid)];
    if (user?.action !== 'delete' || !object) continue;
    if (object.goneAt || object.terminating) {
      const successor = isLongRunning(user) ? objectNamed(view, user) : undefined;
      if (successor && successor.uid !== uid && !successor.goneAt && !successor.terminating)
        return neededBy(user);
      continue;
    }
    const stays =
      (user.hold && isReasonToKeep(user.hold)) || ownObjection(object, limits) || takenOver(view, user);
    if (stays) return neededBy(user);
    for (const next of user.neededBy) users.add(next);
  }
  return undefined;
}

/** Whether the lists behind a verdict are too old to act on. */
export function areListsStale(view: View, position: number, time: Instant): boolean {
  return elapsedMs(teardownAt(view, position)?.listedAt ?? time, time) > MAX_READ_AGE_MS;
}

/** An object of an earlier wave that is neither gone nor kept, and so keeps this one from starting. */
export function remainingBefore(view: View, position: number, wave: number): StepRow | undefined {
  return stepsOf(view, position).find(
    (step) =>
      step.action === 'delete' &&
      (step.wave ?? wave) < wave &&
      rowOf(view, 'objects', step.uid)?.goneAt === null &&
      !(step.hold && isReasonToKeep(step.hold)),
  );
}

/** The objects of a wave that the log has yet to see go. */
export function objectsOfWave(view: View, position: number, wave: number): LiveObject[] {
  return stepsOf(view, position).flatMap((step) =>
    step.action === 'delete' && step.wave === wave ? liveObjectIn(view, step.uid) : [],
  );
}

function liveObjectIn(view: View, uid: string): LiveObject | [] {
  const object = rowOf(view, 'objects', uid);
  const ownerUids = view.rows('ownership', uid).flatMap(({ ownerUid, endedAs }) => (endedAs ? [] : ownerUid));
  return object && !object.goneAt ? { ...object, ownerUids } : [];
}

/** What has changed around a wave since the plan: a new keep mark, a successor, or an extra that nobody has agreed to. */
export function holdsOn(
  view: View,
  position: number,
  wave: number,
  affected: AffectedObjects,
): (StepReason & { uid: string })[] {
  const teardown = teardownAt(view, position);
  if (!teardown) return [];
  const steps = stepsOf(view, position);
  const addresses = new Set(steps.map(({ address }) => address));
  const kept = steps.filter(
    (step) =>
      step.action === 'keep' ||
      (step.action === 'replaced' && !isMadeForInput(step, addresses)) ||
      (step.hold && step.wave !== wave),
  );
  const known = kept.flatMap(({ uid }) => liveObjectIn(view, uid));
  const inventory = new LiveInventory(affected, known);
  const limits = {
    ...limitsOf(view, teardown),
    staying: new Map(kept.map(({ uid }) => [uid, { type: 'kept-by-plan' } as const])),
  };
  const planned = [...steps.map(({ uid }) => uid), ...teardown.accounted];

  const unplannedContent = (root: LiveObject): TeardownObjection | undefined => {
    if (![root, ...inventory.takenBy(root)].some(isContainer)) return undefined;
    const unplanned = [...inventory.contentsOf([root], planned).keys()].filter((each) =>
      isExtra(each, addresses),
    );
    const successor = unplanned.find((each) => addresses.has(addressOf(each)));
    const first = successor ?? (teardown.consent === 'any' ? undefined : unplanned[0]);
    return first && { reason: 'takes-unplanned', object: first, isRecreated: successor !== undefined };
  };
  return objectsOfWave(view, position, wave).flatMap((root) => {
    const hold = root.terminating
      ? undefined
      : (objectionTo(root, inventory, limits) ?? unplannedContent(root));
    return hold ? { uid: root.uid, ...toStepReason(hold) } : [];
  });
}

/** Protection that the operator adds while a teardown runs applies to it too. */
function limitsOf(view: View, { protection, namedKinds }: Row<'teardowns'>): Omit<TeardownLimits, 'staying'> {
  return {
    namedKinds,
    protection: { ...protection, protect: [...protection.protect, ...protectionOf(view).protect] },
  };
}
