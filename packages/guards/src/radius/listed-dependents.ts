import { addTo, type Member, memoizedFor } from '@sexton/model';

const byOwner = memoizedFor((members: readonly Member[]) => {
  const index = new Map<string, Member[]>();
  for (const member of members) for (const uid of new Set(member.ownerUids)) addTo(index, uid, member);
  return index;
});

/**
 * The members of a list that name an owner, in the list's order. Every object of a wave asks this of the same
 * list, so the list is indexed once. Searching it each time would take the square of the wave's size.
 */
export function listedDependents(members: readonly Member[], ownerUid: string): readonly Member[] {
  return byOwner(members).get(ownerUid) ?? [];
}
