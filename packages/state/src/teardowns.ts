import { addTo, type PlanInput, sortedBy } from '@sexton/model';
import type { Row } from './tables/tables.ts';
import { rowOf, type View } from './tables/view.ts';

export function teardownAt(view: View, position: number): Row<'teardowns'> | undefined {
  return rowOf(view, 'teardowns', String(position));
}

export function stepsOf(view: View, teardown: number): Row<'teardown_steps'>[] {
  return sortedBy(view.lookUp('openSteps', String(teardown)), ({ uid }) => uid);
}

export function stepOf(view: View, teardown: number, uid: string): Row<'teardown_steps'> | undefined {
  return view.rows('teardown_steps', uid).find((row) => row.teardown === teardown);
}

/** For each address of the input, the uids in it that need that object. */
export function usersIn({ wanted, finalizations, mayStrand }: PlanInput): Map<string, string[]> {
  const users = new Map<string, string[]>();
  const note = (uid: string, needed: readonly string[]): void => {
    for (const address of needed) addTo(users, address, uid);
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
