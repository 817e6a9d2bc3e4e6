/** Holds each request that could change the cluster, as it arrives, to having a record and hitting only its target. */
export function checkRequests(world) {
  const unspent = new Map();
  const keyOf = ({ kind, namespace, name, uid, resourceVersion }) =>
    [kind, namespace, name, uid, resourceVersion].join('/');
  let checked = 0;

  const check = (target, hit, fault) => {
    for (const { type, data } of world.records.slice(checked)) {
      if (type.endsWith('attempt'))
        unspent.set(keyOf(data.target), (unspent.get(keyOf(data.target)) ?? 0) + 1);
    }
    checked = world.records.length;
    if (!unspent.get(keyOf(target)))
      world.violate('write-without-record', `A request for ${keyOf(target)} has no attempt of its own.`);
    unspent.set(keyOf(target), unspent.get(keyOf(target)) - 1);
    if (hit && hit.metadata.uid !== target.uid)
      world.violate(fault, `${hit.metadata.uid} was hit in place of ${target.uid}.`);
  };

  return {
    onDelete(target, deleted, sentAtMs) {
      check(target, deleted, 'wrong-deletion');
      if (!deleted) return;
      world.deletedBySexton.add(deleted.metadata.uid);
      for (const listener of world.deletionListeners) listener(deleted, sentAtMs);
    },
    onWrite(target, before, after) {
      check(target, after && before, 'wrong-write');
      world.writes += 1;
      if (after) for (const listener of world.writeListeners) listener(before, after);
    },
  };
}
