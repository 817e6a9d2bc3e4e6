import { implicitOwnerKeysOf, type Member, NAMESPACE } from '@sexton/model';
import { definitionOf, kindNamed, objectNamed, rowOf, uidAt, type View } from '@sexton/state';
import { MAX_OWNER_DEPTH } from './blast-radius.ts';
import { CLUSTER_OWNED, EVERYWHERE } from './inventory.ts';

/** A blast radius walked backwards: all that has, or has had, one of these objects in its radius. */
export function containersOf(view: View, uids: readonly string[]): Set<string> {
  const containers = new Set<string>();
  // A chain of owners can pass through a kind that is only listed.
  const listed = new Map<string, Member[]>();
  const listedOwners = new Map<string, string>();
  const opened = new Set<string>();
  const open = (namespace: string): void => {
    if (opened.has(namespace)) return;
    opened.add(namespace);
    for (const member of view.rows('lists', namespace).flatMap(({ members }) => members)) {
      listed.set(member.uid, [...(listed.get(member.uid) ?? []), member]);
      for (const key of implicitOwnerKeysOf(member)) listedOwners.set(key, member.uid);
    }
  };
  open(CLUSTER_OWNED);
  open(EVERYWHERE);

  const implicitOwnersOf = (uid: string): string[] => {
    const row = rowOf(view, 'objects', uid);
    const keys = [
      row?.implicitOwner,
      ...(row?.formerImplicitOwners ?? []),
      ...(listed.get(uid) ?? []).map(({ implicitOwner }) => implicitOwner),
    ].filter((key) => typeof key === 'string');
    return keys.flatMap((key) => [uidAt(view, key), listedOwners.get(key) ?? []].flat());
  };
  const parentsOf = (uid: string): string[] => {
    const object = rowOf(view, 'objects', uid) ?? listed.get(uid)?.[0];
    if (!object) return [];
    open(object.namespace);
    const info = kindNamed(view, object.kind);
    return [
      ...implicitOwnersOf(uid),
      ...view.rows('ownership', uid).map(({ ownerUid }) => ownerUid),
      ...(listed.get(uid) ?? []).flatMap(({ ownerUids }) => ownerUids),
      objectNamed(view, { kind: NAMESPACE, namespace: '', name: object.namespace })?.uid ?? [],
      (info && definitionOf(view, info)?.uid) ?? [],
    ].flat();
  };
  let level = uids;
  for (let depth = 0; depth <= MAX_OWNER_DEPTH && level.length > 0; depth += 1) {
    level = [...new Set(level.flatMap(parentsOf))].filter((uid) => !containers.has(uid));
    for (const uid of level) containers.add(uid);
  }
  return containers;
}
