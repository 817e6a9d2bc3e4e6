import type { Snapshot } from '@sexton/engine';
import type { Identity, JsonObject, Kind, KindInfo } from '@sexton/model';
import type { Where } from '@sexton/state';
import { readVersions } from '../past/versions.ts';

/** Only so many of a Namespace's contents or an owner's dependents are followed. */
export const MAX_FOLLOWED = 200;

export interface Present extends Identity {
  readonly body: JsonObject;
}

/** The cluster as it is now: by the log, or by live lists where nothing is recording. */
export interface ObjectSource {
  readonly kinds: readonly KindInfo[];
  /** In one namespace, or in all if that is empty. Undefined if the kind cannot be seen. */
  list(kind: Kind, namespace: string): Promise<Present[] | undefined>;
  /** What is in a Namespace, or enough of it to show what blocks it. */
  contentsOf(namespace: string): Promise<Present[]>;
  dependentsOf(owner: Identity): Promise<Present[]>;
}

export async function sourceFromLog(snapshot: Snapshot): Promise<ObjectSource> {
  const coverage = await snapshot.select('coverage');
  const living = async (where: Where<'objects'>, limit?: number): Promise<Present[]> => {
    const rows = await snapshot.select('objects', { where: { ...where, goneAt: null }, limit });
    return readVersions(
      snapshot,
      rows.map(({ position }) => position),
    );
  };
  const lists = new Map<string, Promise<Present[]>>();
  return {
    kinds: await snapshot.select('kinds', { where: { served: true } }),
    async list(kind, namespace) {
      if (
        !coverage.some(
          (row) => row.kind === kind && row.state === 'live' && ['', namespace].includes(row.namespace),
        )
      )
        return undefined;
      const key = `${kind}/${namespace}`;
      if (!lists.has(key)) lists.set(key, living({ kind, namespace: namespace || undefined }));
      return lists.get(key);
    },
    contentsOf: async (namespace) => [
      ...(await living({ namespace, terminating: true }, MAX_FOLLOWED)),
      ...(await living({ namespace, terminating: false }, MAX_FOLLOWED)),
    ],
    async dependentsOf({ uid: ownerUid }) {
      const references = await snapshot.select('ownership', {
        where: { ownerUid, endedAs: null },
        limit: MAX_FOLLOWED,
      });
      return living({ uid: { in: references.map(({ uid }) => uid) } });
    },
  };
}
