import type { Member } from '@sexton/model';

const indexes = new WeakMap<readonly Member[], Map<string, Member[]>>();

/**
 * The members of a list that name an owner, in the list's order. Every object of a wave asks this of the same
 * list, so the list is indexed once. Searching it each time would take the square of the wave's size.
 */
export function listedDependents(members: readonly Member[], ownerUid: string): readonly Member[] {
  const index = indexes.get(members) ?? byOwner(members);
  indexes.set(members, index);
  return index.get(ownerUid) ?? [];
}

function byOwner(members: readonly Member[]): Map<string, Member[]> {
  const index = new Map<string, Member[]>();
  for (const member of members) {
    for (const uid of new Set(member.ownerUids)) {
      const dependents = index.get(uid) ?? [];
      dependents.push(member);
      index.set(uid, dependents);
    }
  }
  return index;
}
