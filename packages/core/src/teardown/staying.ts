import type { Row } from '../tables/tables.ts';
import { bodyOf, objectNamed, rowOf, type View } from '../tables/view.ts';
import { installationsOf } from './installations.ts';
import { isReasonToKeep, type Limits, neededBy, ofOtherInstallation, shieldOf } from './objections.ts';
import { isLongRunning } from './outline.ts';
import type { StepReason, Survey } from './schema.ts';

type StepRow = Row<'teardown_steps'>;

export function stepOf(view: View, teardown: number, uid: string): StepRow | undefined {
  return view.rows('teardown_steps', uid).find((row) => row.teardown === teardown);
}

/** For each address of the input, the uids in it that need that object. */
export function usersIn({ wanted, finalizations, mayStrand }: Survey): Map<string, string[]> {
  const users = new Map<string, string[]>();
  const note = (uid: string, needed: readonly string[]): void => {
    for (const address of needed) if (!users.get(address)?.push(uid)) users.set(address, [uid]);
  };
  const present = new Map(
    wanted.flatMap((each) =>
      each.found.type === 'present' ? [[each.found.occupant.uid, each] as const] : [],
    ),
  );
  for (const [uid, { dependsOn, needs }] of present) note(uid, [...dependsOn, ...needs]);
  for (const { controllers, objects } of mayStrand ? [] : finalizations)
    for (const { uid } of objects) if (present.has(uid)) note(uid, controllers);
  return users;
}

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
