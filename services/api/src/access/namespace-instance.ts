import type { LiveNamespace, Snapshot } from '@sexton/engine';
import { NAMESPACE } from '@sexton/model';
import { departureOf, isBefore, livesOf } from '@sexton/queries';
import type { Row, Where } from '@sexton/state';

/** Tells the objects of one Namespace apart from those of other Namespaces that have had the same name. */
export interface NamespaceInstance {
  readonly namespace: LiveNamespace;
  contains(object: Row<'objects'>): boolean;
  /** The objects that the log has under this namespace's name, but that belong to another instance. */
  excluded(snapshot: Snapshot): Promise<Row<'objects'>[]>;
}

export async function readNamespaceInstance(
  snapshot: Snapshot,
  namespace: LiveNamespace,
): Promise<NamespaceInstance> {
  const { name, uid, createdAt } = namespace;
  const others = (await livesOf(snapshot, { kind: NAMESPACE, namespace: '', name })).filter(
    (other) => other.uid !== uid,
  );
  const previous = others.find((other) => creationTimeOf(other) <= createdAt);
  const previousEnd = previous && (await departureOf(snapshot, previous))?.end;
  // A restore of etcd can bring a Namespace back after later ones have had its name.
  const laterSpans = others
    .filter((other) => creationTimeOf(other) > createdAt)
    .map((other) => ({ atLeast: creationTimeOf(other), ...(other.goneAt && { atMost: other.goneAt }) }));

  const contains = (object: Row<'objects'>): boolean => {
    if (object.kind === NAMESPACE) return object.uid === uid;
    const created = creationTimeOf(object);
    if (laterSpans.some(({ atLeast, atMost = created }) => atLeast <= created && created <= atMost))
      return false;
    if (created !== createdAt || !previous) return created >= createdAt;
    // A creationTimestamp has only whole seconds, so within one the versions decide.
    const { resourceVersion: version, firstSeenAt: to, position } = object;
    return previousEnd ? !isBefore({ version, from: null, to, position }, previousEnd) : false;
  };

  return {
    namespace,
    contains,
    async excluded(snapshot) {
      const spans: Where<'objects'>['createdAt'][] = [{ atMost: createdAt }, null, ...laterSpans];
      const candidates = await Promise.all(
        spans.map((span) => snapshot.select('objects', { where: { namespace: name, createdAt: span } })),
      );
      return candidates.flat().filter((object) => !contains(object));
    },
  };
}

function creationTimeOf({ createdAt, firstSeenAt }: Row<'objects'>): string {
  return createdAt ?? firstSeenAt;
}
