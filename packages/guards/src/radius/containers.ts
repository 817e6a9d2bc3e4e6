import { addTo, implicitOwnerKeysOf, type Member, NAMESPACE } from '@sexton/model';
import { definitionOf, kindNamed, objectNamed, rowOf, uidAt, type View } from '@sexton/state';
import { MAX_OWNER_DEPTH } from './blast-radius.ts';
import { CLUSTER_OWNED, EVERYWHERE } from './recorded-inventory.ts';
import { type Dependent, RELATION_KEYS, RELATIONS, type Relation } from './relations.ts';
import { walk } from './walk.ts';

/** The blast radius in reverse: every object that has, or has had, one of these in its radius. */
export function containersOf(view: View, uids: readonly string[]): Set<string> {
  // A chain of owners can pass through a kind that is only listed.
  const listed = new Map<string, Member[]>();
  const listedOwners = new Map<string, string>();
  const indexed = new Set<string>();
  const indexLists = (namespace: string): void => {
    if (indexed.has(namespace)) return;
    indexed.add(namespace);
    for (const member of view.rows('lists', namespace).flatMap(({ members }) => members)) {
      addTo(listed, member.uid, member);
      for (const key of implicitOwnerKeysOf(member)) listedOwners.set(key, member.uid);
    }
  };
  indexLists(CLUSTER_OWNED);
  indexLists(EVERYWHERE);

  const ownersWithKey: Record<Relation, (key: string) => (string | undefined)[]> = {
    owner: (uid) => [uid],
    'implicit-owner': (key) => [uidAt(view, key), listedOwners.get(key)],
    namespace: (name) => [objectNamed(view, { kind: NAMESPACE, namespace: '', name })?.uid],
    crd: (kind) => {
      const info = kindNamed(view, kind);
      return [info && definitionOf(view, info)?.uid];
    },
  };
  const parentsOf = ({ uid }: { uid: string }): { uid: string }[] => {
    const row = rowOf(view, 'objects', uid);
    const object = row ?? listed.get(uid)?.[0];
    if (!object) return [];
    indexLists(object.namespace);
    const { kind, namespace } = object;
    const ownerUids = view.rows('ownership', uid).map(({ ownerUid }) => ownerUid);
    const implicitOwners = [object.implicitOwner, ...(row?.formerImplicitOwners ?? [])];
    const versions: Dependent[] = [
      ...implicitOwners.map((implicitOwner) => ({ kind, namespace, ownerUids, implicitOwner })),
      ...(listed.get(uid) ?? []),
    ];
    return RELATIONS.flatMap((relation) =>
      [...new Set(versions.flatMap(RELATION_KEYS[relation].ofDependent))].flatMap(ownersWithKey[relation]),
    ).flatMap((parent) => (parent === undefined ? [] : { uid: parent }));
  };
  // The walk starts from the parents, because one of the given objects can be another's container.
  const parents = uids.flatMap((uid) => parentsOf({ uid }));
  const { reached } = walk(parents, parentsOf, { maxDepth: MAX_OWNER_DEPTH - 1 });
  return new Set([...parents, ...reached].map(({ uid }) => uid));
}
