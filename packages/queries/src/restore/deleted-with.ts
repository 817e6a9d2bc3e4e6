import type { Snapshot } from '@sexton/engine';
import { CRD, crdNameOf, describeObject, implicitOwnerKeysOf, NAMESPACE, Problem } from '@sexton/model';
import type { Row } from '@sexton/state';
import { listed } from '../caveats.ts';
import { childrenOf } from '../family/relatives.ts';
import { inBatches } from '../why/batched.ts';
import { nearestStepOf } from '../why/causes.ts';

const MAX_OBJECTS = 5000;

export type Gone = Row<'objects'> & { readonly cause?: string; readonly teardownWave?: number | undefined };

/** Some objects, and all whose deletion leads back to one of them. */
export async function deletedWith(snapshot: Snapshot, roots: readonly Gone[]): Promise<Gone[]> {
  const found = new Map(roots.map((root) => [root.uid, root]));
  const causes = new Map<string, string>();
  for (let level = roots; level.length > 0; ) {
    const taken = new Map(level.map(({ uid }): [string, Gone[]] => [uid, []]));
    const candidates = (await candidatesUnder(snapshot, level)).filter(({ uid }) => !found.has(uid));
    let count = found.size - roots.length;
    for await (const { candidate, cause } of inBatches(snapshot, candidates, async (snapshot, candidate) => ({
      candidate,
      cause: causes.get(candidate.uid) ?? (await nearestStepOf(snapshot, candidate))?.name.uid ?? '',
    }))) {
      causes.set(candidate.uid, cause);
      if (taken.get(cause)?.push({ ...candidate, cause })) count += 1;
      if (count > MAX_OBJECTS)
        throw new Problem(
          'refused',
          `Over ${MAX_OBJECTS} objects went with ${listed(roots.map(describeObject))}. Restore a part at a time, or a namespace with -n and --at.`,
        );
    }
    level = [...taken.values()].flat();
    for (const object of level) found.set(object.uid, object);
  }
  return [...found.values()];
}

/** All that is gone, and that any of these could have taken. */
async function candidatesUnder(snapshot: Snapshot, objects: readonly Gone[]): Promise<Gone[]> {
  const children = await childrenOf(
    snapshot,
    objects.map(({ uid }) => uid),
  );
  const namesOf = (wanted: string): string[] =>
    objects.flatMap(({ kind, name }) => (kind === wanted ? name : []));
  const [namespaces, crds] = [namesOf(NAMESPACE), namesOf(CRD)];
  const kinds = (await snapshot.select('kinds')).flatMap((info) =>
    crds.includes(crdNameOf(info)) ? info.kind : [],
  );
  const keys = objects.flatMap(implicitOwnerKeysOf);
  const scopes = [
    { uid: { in: children } },
    ...(keys.length > 0 ? [{ implicitOwner: { in: keys } }] : []),
    ...(namespaces.length > 0 ? [{ namespace: { in: namespaces } }] : []),
    ...(kinds.length > 0 ? [{ kind: { in: kinds } }] : []),
  ];
  const [since = ''] = objects.map(({ firstSeenAt }) => firstSeenAt).sort();
  const candidates = new Map<string, Gone>();
  for (const scope of scopes) {
    const where = { ...scope, goneAt: { atLeast: since } };
    for (const object of await snapshot.select('objects', { where, orderBy: 'name' }))
      candidates.set(object.uid, object);
  }
  return [...candidates.values()];
}
