import type { Clock, Snapshot, StoreReader } from '@sexton/engine';
import { type Instant, NAMESPACE, Problem, parseDuration, plus, sortedBy } from '@sexton/model';
import type { Row } from '@sexton/state';
import { z } from 'zod';
import { deletionRequestedAt } from '../actors/find-request.ts';
import { caveatsOf, notesFrom, unseen } from '../caveats.ts';
import { readCommittedWithStatus } from '../log-status.ts';
import { objectRef, toRef } from '../object-ref.ts';
import { textParameter } from '../parameters.ts';
import { readVersions } from '../past/versions.ts';
import { type Blocker, blocker } from './blocker.ts';
import { finalizerExplainer } from './finalizers.ts';
import { blockersOf, type Search } from './follow.ts';
import { type ObjectSource, type Present, sourceFromLog } from './source.ts';

const MAX_ITEMS = 2000;
const MAX_BLOCKERS = 20;

export const stuckQuery = z.object({
  namespace: textParameter,
  for: textParameter.describe('How long it must have been terminating. The default is 1m'),
});
export type StuckQuery = z.infer<typeof stuckQuery>;

export const stuckItem = objectRef.extend({
  uid: z.string(),
  /** When its deletion was asked for. */
  since: z.string(),
  /** The first 20. */
  blockers: z.array(blocker),
  blockersTruncated: z.boolean(),
});
export type StuckItem = z.infer<typeof stuckItem>;

export const stuck = z.object({
  /** What has waited longest comes first. */
  items: z.array(stuckItem),
  unseen,
});
export type Stuck = z.infer<typeof stuck>;

/** All that has been terminating for some time, each with what it waits for in the end. */
export function listStuck(store: StoreReader, clock: Clock, query: StuckQuery): Promise<Stuck> {
  const forMs = parseDuration(query.for ?? '1m');
  if (forMs === null)
    throw new Problem('input', `Cannot read "${query.for}" as a duration, such as 90s or 1h.`);
  return readCommittedWithStatus(store, clock, async (snapshot, logStatus) => {
    const { now } = logStatus;
    const { namespace } = query;
    const leaving = { terminating: true, goneAt: null };
    const rows = [
      ...(namespace
        ? await snapshot.select('objects', { where: { ...leaving, kind: NAMESPACE, name: namespace } })
        : []),
      ...(await snapshot.select('objects', {
        where: { ...leaving, namespace },
        orderBy: 'leavingPosition',
        limit: MAX_ITEMS,
      })),
    ];
    const objects = (
      await readVersions(
        snapshot,
        rows.map(({ position }) => position),
      )
    ).filter((object) => sinceOf(object, now) <= plus(now, -forMs));
    const items = await explainStuck(snapshot, await sourceFromLog(snapshot), objects, now);
    const truncated =
      rows.length >= MAX_ITEMS && `Only the first ${MAX_ITEMS} objects that are terminating were looked at.`;
    return { items, unseen: [...notesFrom({ truncated }), ...caveatsOf(logStatus)] };
  });
}

/** What some terminating objects wait for. The source shows the present, and the log how it came about. */
export async function explainStuck(
  snapshot: Snapshot,
  source: ObjectSource,
  objects: readonly Present[],
  now: Instant,
): Promise<StuckItem[]> {
  const search: Search = { source, now, explainFinalizers: finalizerExplainer(snapshot, source) };
  const items: StuckItem[] = [];
  for (const object of objects) {
    const blockers: Blocker[] = [];
    for await (const found of blockersOf(object, search)) if (blockers.push(found) > MAX_BLOCKERS) break;
    const blockersTruncated = blockers.splice(MAX_BLOCKERS).length > 0;
    items.push({
      ...toRef(object),
      uid: object.uid,
      since: sinceOf(object, now),
      blockers,
      blockersTruncated,
    });
  }
  // A Namespace comes before what began to go in the same second because of it.
  return sortedBy(items, ({ since, namespace, kind, name }) => [since, namespace, kind, name].join('\0'));
}

/** Empty unless the object is terminating. */
export async function blockersInLog(
  snapshot: Snapshot,
  object: Row<'objects'>,
  now: Instant,
): Promise<Blocker[]> {
  if (!object.terminating || object.goneAt) return [];
  const versions = await readVersions(snapshot, [object.position]);
  const [item] = await explainStuck(snapshot, await sourceFromLog(snapshot), versions, now);
  return item?.blockers ?? [];
}

/** The API server's clock may be ahead. */
function sinceOf({ body }: Present, now: Instant): Instant {
  const since = deletionRequestedAt(body) ?? now;
  return since < now ? since : now;
}
