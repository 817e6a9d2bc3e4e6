import type { Clock, Snapshot, StoreReader } from '@sexton/engine';
import { type Instant, instantOf, type Kind, Problem } from '@sexton/model';
import { deletionState, type Filter, type Row, referrersOf, stateLabelled, type Where } from '@sexton/state';
import { z } from 'zod';
import { filterByActor } from './actors/deleter.ts';
import { caveatsOf, notesFrom, unseen } from './caveats.ts';
import { deletionItem, toItem } from './deletion-item.ts';
import { readCommittedWithStatus } from './log-status.ts';
import { type PageQuery, pageOf, parseChoices, searchPages } from './paging.ts';
import { paged, textParameter, whole, yesOrNo } from './parameters.ts';
import { parseTime } from './positions.ts';
import { findKind } from './why/find-object.ts';
import { origin, originsOf } from './why/origins.ts';

export const deletionsPage = z.object({
  /** Each has its origin if `causes` was asked for. */
  items: z.array(
    deletionItem.extend({
      ...origin.partial().shape,
      /** For what a rule has yet to delete, or would: how many objects still refer to it. */
      referrerCount: z.int().optional(),
    }),
  ),
  next: z.string().nullable(),
  /** The head of the log, from which to go on with `after`. */
  position: z.int(),
  unseen,
});
export type DeletionsPage = z.infer<typeof deletionsPage>;

/** The page limit is lower with causes, because finding them reads each object's body. */
export const MAX_WITH_CAUSES = 1000;

/** The embedded store does nothing else while it answers one query. */
const ROWS_PER_READ = 2000;

const NO_AUDIT =
  'Sexton has no audit events, so it knows who deleted an object only for its own teardowns. "sexton ingest-audit" adds them.';

const time = textParameter.describe('A time, or a duration before now');
const narrowing = {
  kind: textParameter,
  namespace: textParameter,
  state: textParameter.describe('One state, or several with commas between'),
  rule: textParameter,
  name: textParameter.describe('A part of the name'),
};

export const deletionsFilter = z.object({ ...narrowing, since: time, until: time });
export type DeletionsFilter = z.infer<typeof deletionsFilter>;

/** Without `after`, a list of transitions starts from the head. */
export const transitionsQuery = z.strictObject({
  ...narrowing,
  actor: textParameter.describe('A part of the name of whoever chose to delete it'),
  after: whole.describe('Only what has changed state since this position'),
});
export type TransitionsQuery = z.infer<typeof transitionsQuery>;

const causes = yesOrNo.describe('Also say where each began');
const cascade = yesOrNo.describe("With `actor`, also what followed from that user's deletions");
export const deletionsQuery = transitionsQuery.extend({
  since: time,
  until: time,
  causes,
  cascade,
  ...paged,
});
export type DeletionsQuery = z.infer<typeof deletionsQuery>;

/** One item for each object, the latest change first. */
export function listDeletions(
  store: StoreReader,
  clock: Clock,
  query: DeletionsQuery,
): Promise<DeletionsPage> {
  const { actor, after } = query;
  return readCommittedWithStatus(store, clock, async (snapshot, logStatus) => {
    if (query.causes && (query.limit ?? 0) > MAX_WITH_CAUSES)
      throw new Problem('input', `With causes, the limit must be from 1 to ${MAX_WITH_CAUSES}.`);
    if (query.cascade && actor === undefined)
      throw new Problem('input', 'To list what followed from deletions, say whose, with --actor.');
    const { where, kind, since } = await readFilter(snapshot, logStatus.now, query);
    const select = (before: { below: number } | undefined, limit: number): Promise<Row<'deletions'>[]> =>
      latestChanged(snapshot, where, { above: after ?? 0, below: before?.below }, limit);
    const positionOf = ({ position }: Row<'deletions'>): number => position;
    const readPage = async (step: PageQuery): Promise<{ rows: Row<'deletions'>[]; next: string | null }> => {
      const page = await pageOf(step, select, positionOf);
      const filter = query.cascade ? filterByRootActor : filterByActor;
      return actor === undefined ? page : { ...page, rows: await filter(snapshot, page.rows, actor) };
    };
    const { rows, next } = await (actor === undefined
      ? readPage(query)
      : searchPages(query, readPage, positionOf));
    const origins = query.causes ? await originsOf(snapshot, rows) : [];
    const referred = await snapshot.evaluate((view) =>
      rows.map(
        (row) =>
          ['dry-run', 'held', 'pending'].includes(row.state) && {
            referrerCount: referrersOf(view, row).length,
          },
      ),
    );
    const lacksAudit = actor !== undefined && (await snapshot.select('audits', { limit: 1 })).length === 0;
    return {
      items: rows.map((row, index) => ({ ...toItem(row), ...origins[index], ...referred[index] })),
      next,
      position: snapshot.head.position,
      unseen: [
        ...notesFrom({ 'no-audit': lacksAudit && NO_AUDIT }),
        ...caveatsOf(logStatus, kind, next === null && after === undefined ? (since ?? '') : undefined),
      ],
    };
  });
}

/** Keeps the deletions that a user made, or that began with one of theirs. */
async function filterByRootActor(
  snapshot: Snapshot,
  rows: readonly Row<'deletions'>[],
  part: string,
): Promise<Row<'deletions'>[]> {
  const origins = await originsOf(snapshot, rows);
  const rootOf = (index: number): string => origins[index]?.causes.at(-1)?.uid ?? rows[index]?.uid ?? '';
  const uid = { in: [...new Set(rows.map((_, index) => rootOf(index)))] };
  const roots = await filterByActor(snapshot, await snapshot.select('deletions', { where: { uid } }), part);
  const theirs = new Set(roots.map((root) => root.uid));
  return rows.filter((_, index) => theirs.has(rootOf(index)));
}

/** The rows that changed state between two positions, the latest first. A long list is read in steps. */
async function latestChanged(
  snapshot: Snapshot,
  where: Where<'deletions'>,
  { above, below }: { above: number; below: number | undefined },
  limit: number,
): Promise<Row<'deletions'>[]> {
  const found = new Map<string, Row<'deletions'>>();
  /** Returns the position at which to go on; undefined at the end. */
  const read = async (position: Filter, descending: boolean, limit: number): Promise<number | undefined> => {
    const rows = await snapshot.select('deletions', {
      where: { ...where, position },
      orderBy: 'position',
      descending,
      limit,
    });
    for (const row of rows) found.set(row.uid, row);
    return rows[limit - 1]?.position;
  };
  let [steps, end] = [0, (below ?? Number.MAX_SAFE_INTEGER) as number | undefined];
  for (; end !== undefined && found.size < limit; steps += 1) {
    const size = Math.min(ROWS_PER_READ, limit - found.size);
    end = await read({ atLeast: above + 1, atMost: end - 1 }, true, size);
  }
  // A row that changed between two steps has moved to the top, so the top is read again.
  let start = steps > 1 && below === undefined ? Math.max(above, snapshot.head.position) : undefined;
  while (start !== undefined) start = await read({ above: start }, false, ROWS_PER_READ);
  return [...found.values()].sort((a, b) => b.position - a.position).slice(0, limit);
}

export async function readFilter(
  snapshot: Snapshot,
  now: Instant,
  filter: DeletionsFilter,
): Promise<{ where: Where<'deletions'>; kind?: Kind; since?: Instant; until?: Instant }> {
  const { namespace, rule, name, state } = filter;
  const kind = filter.kind === undefined ? undefined : await findKind(snapshot, filter.kind);
  const [since, until] = [filter.since, filter.until].map((text) =>
    text === undefined ? undefined : parseTime(text, now),
  );
  if (since && until && since > until)
    throw new Problem('input', `The time to stop at, ${until}, is before the time to start from, ${since}.`);
  const states = state?.split(',').map(stateLabelled).join();
  const where = {
    kind,
    namespace,
    rule,
    name: name === undefined ? undefined : { contains: name },
    at: until ? { atLeast: since ?? instantOf(0), atMost: until } : since ? { atLeast: since } : undefined,
    state: states === undefined ? undefined : { in: parseChoices('state', states, deletionState.options) },
  };
  return { where, kind, since, until };
}
