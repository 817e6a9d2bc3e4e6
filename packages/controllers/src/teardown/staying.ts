import type { TeardownObjection } from '@sexton/guards';
import { installationsOf } from '@sexton/model';
import { bodyOf, objectNamed, type Row, rowOf, stepOf, type View } from '@sexton/state';
import {
  isReasonToKeep,
  neededBy,
  ofOtherInstallation,
  ownObjection,
  type TeardownLimits,
} from './objections.ts';
import { isLongRunning } from './outline.ts';

type StepRow = Row<'teardown_steps'>;

/** An objection to an object that another installation has taken over since the plan. */
export function takenOver(view: View, { uid, belongsTo }: StepRow): TeardownObjection | undefined {
  return belongsTo ? ofOtherInstallation(installationsOf(bodyOf(view, uid)), belongsTo) : undefined;
}

/** An objection to an object that is needed, directly or not, by one that was to go and now stays. */
export function neededSincePlan(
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
    } else if (
      (user.hold && isReasonToKeep(user.hold)) ||
      ownObjection(object, limits) ||
      takenOver(view, user)
    ) {
      return neededBy(user);
    } else {
      for (const next of user.neededBy) users.add(next);
    }
  }
  return undefined;
}
