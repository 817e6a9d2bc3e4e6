import type { LiveNamespace, Snapshot } from '@sexton/engine';
import { NAMESPACE } from '@sexton/model';
import { departureOf, isBefore, livesOf } from '@sexton/queries';
import type { Row, Where } from '@sexton/state';

/** Tells the objects of one Namespace from those of the others that have had its name. */
export interface NamespaceLife {
  readonly namespace: LiveNamespace;
  contains(object: Row<'objects'>): boolean;
  /** All that the log has under its name, and that it never contained. */
  outsiders(snapshot: Snapshot): Promise<Row<'objects'>[]>;
}

export async function readNamespaceLife(
  snapshot: Snapshot,
  namespace: LiveNamespace,
): Promise<NamespaceLife> {
  const { name, uid, createdAt } = namespace;
  const others = (await livesOf(snapshot, { kind: NAMESPACE, namespace: '', name })).filter(
    (other) => other.uid !== uid,
  );
  const previous = others.find((other) => bornAt(other) <= createdAt);
  const previousEnd = previous && (await departureOf(snapshot, previous))?.end;
  // A restore of etcd can bring a Namespace back after later ones have had its name.
  const laterSpans = others
    .filter((other) => bornAt(other) > createdAt)
    .map((other) => ({ atLeast: bornAt(other), ...(other.goneAt && { atMost: other.goneAt }) }));

  const contains = (object: Row<'objects'>): boolean => {
    if (object.kind === NAMESPACE) return object.uid === uid;
    const born = bornAt(object);
    if (laterSpans.some(({ atLeast, atMost = born }) => atLeast <= born && born <= atMost)) return false;
    if (born !== createdAt || !previous) return born >= createdAt;
    // A creationTimestamp has only whole seconds, so within one the versions decide.
    const { resourceVersion: version, firstSeenAt: to, position } = object;
    return previousEnd ? !isBefore({ version, from: null, to, position }, previousEnd) : false;
  };

  return {
    namespace,
    contains,
    async outsiders(snapshot) {
      const spans: Where<'objects'>['createdAt'][] = [{ atMost: createdAt }, null, ...laterSpans];
      const suspects = await Promise.all(
        spans.map((span) => snapshot.select('objects', { where: { namespace: name, createdAt: span } })),
      );
      return suspects.flat().filter((object) => !contains(object));
    },
  };
}

function bornAt({ createdAt, firstSeenAt }: Row<'objects'>): string {
  return createdAt ?? firstSeenAt;
}
