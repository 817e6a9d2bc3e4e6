import { installationsOf, type StepReason } from '@sexton/model';
import { bodyOf, objectNamed, type Row, rowOf, stepOf, type View } from '@sexton/state';
import { isReasonToKeep, type Limits, neededBy, ofOtherInstallation, shieldOf } from './objections.ts';
import { isLongRunning } from './outline.ts';

type StepRow = Row<'teardown_steps'>;

/** An objection to an object that another installation has taken over since the plan. */
export function takenOver(view: View, { uid, belongsTo }: StepRow): StepReason | undefined {
  return belongsTo ? ofOtherInstallation(installationsOf(bodyOf(view, uid)), belongsTo) : undefined;
}

/** An objection to an object that is needed, directly or not, by one that was to go and now stays. */
export function neededSincePlan(
  view: View,
  step: StepRow,
  limits: Omit<Limits, 'staying'>,
): StepReason | undefined {
  const users = new Set(step.neededBy);
  for (const uid of users) {
    const [user, object] = [stepOf(view, step.teardown, uid), rowOf(view, 'objects', uid)];
    if (user?.action !== 'delete' || !object) continue;
    if (object.goneAt || object.terminating) {
      const successor = isLongRunning(user) ? objectNamed(view, user) : undefined;
      if (successor && successor.uid !== uid && !successor.goneAt && !successor.terminating)
        return neededBy(user);
    } else if (
      (user.hold && isReasonToKeep(user.hold)) ||
      shieldOf(object, limits) ||
      takenOver(view, user)
    ) {
      return neededBy(user);
    } else {
      for (const next of user.neededBy) users.add(next);
    }
  }
  return undefined;
}
