import {
  CRD,
  crdNameOf,
  describeObject,
  NAMESPACE,
  Problem,
  type Row,
  type Snapshot,
  stageOf,
} from '@sexton/core';
import { nearestStepOf } from '../why/causes.ts';

/** Each costs a few queries. */
const MAX_CASUALTIES = 5000;

export type Gone = Row<'objects'> & { readonly cause?: string };

/** An object and all whose deletion leads back to it, each after its owners and its cause. */
export async function casualtiesOf(snapshot: Snapshot, root: Gone): Promise<Gone[]> {
  const found = new Map([[root.uid, root]]);
  const causes = new Map<string, string | null>();
  for (const object of found.values()) {
    for (const candidate of await candidatesUnder(snapshot, object)) {
      if (!causes.has(candidate.uid))
        causes.set(candidate.uid, (await nearestStepOf(snapshot, candidate))?.name.uid ?? null);
      if (causes.get(candidate.uid) === object.uid)
        found.set(candidate.uid, { ...candidate, cause: object.uid });
      if (found.size > MAX_CASUALTIES)
        throw new Problem(
          'refused',
          `Over ${MAX_CASUALTIES} objects went with ${describeObject(root)}. Restore it alone, and then each of its parts with --cascade.`,
        );
    }
  }

  const needs = await snapshot.evaluate(
    (view) =>
      new Map(
        [...found.keys()].map((uid) => [
          uid,
          [causes.get(uid) ?? '', ...view.rows('ownership', uid).map(({ ownerUid }) => ownerUid)],
        ]),
      ),
  );
  const ordered: Gone[] = [];
  const place = (uid: string): void => {
    const object = found.get(uid);
    if (!object || !found.delete(uid)) return;
    for (const needed of needs.get(uid) ?? []) place(needed);
    ordered.push(object);
  };
  // A teardown's order, backwards: a Pod needs its ServiceAccount.
  for (const { uid } of [...found.values()].sort((a, b) => stageOf(b.kind) - stageOf(a.kind))) place(uid);
  return ordered;
}

async function candidatesUnder(snapshot: Snapshot, { uid, kind, name, firstSeenAt }: Gone): Promise<Gone[]> {
  const tied = [
    ...(await snapshot.select('ownership', { where: { ownerUid: uid } })),
    ...(await snapshot.select('downstreams', { where: { triggerUid: uid } })),
  ];
  const defined =
    kind === CRD ? (await snapshot.select('kinds')).find((info) => crdNameOf(info) === name) : undefined;
  const scopes = [
    { uid: { in: tied.map((row) => row.uid) } },
    ...(kind === NAMESPACE ? [{ namespace: name }] : []),
    ...(defined ? [{ kind: defined.kind }] : []),
  ];
  const candidates: Gone[] = [];
  for (const scope of scopes)
    candidates.push(
      ...(await snapshot.select('objects', {
        where: { ...scope, goneAt: { atLeast: firstSeenAt } },
        orderBy: 'name',
      })),
    );
  return candidates;
}
