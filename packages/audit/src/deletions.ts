import {
  type Clock,
  deletionState,
  type Instant,
  instantOf,
  type Kind,
  Problem,
  type Row,
  type Snapshot,
  type StoreReader,
  type Where,
} from '@sexton/core';
import { z } from 'zod';
import { madeBy } from './actors/deleter.ts';
import { deletionItem, toItem } from './deletion-item.ts';
import { findKind } from './find-kind.ts';
import { type PageQuery, pageOf, parseChoices, searchPages } from './paging.ts';
import { parseTime } from './points.ts';
import { readCommittedWithSight } from './sight.ts';
import { unseen, unseenBy } from './unseen.ts';
import { origin, originsOf } from './why/origins.ts';

export const deletionsPage = z.object({
  /** Each has its origin if `causes` was asked for. */
  items: z.array(deletionItem.extend(origin.partial().shape)),
  next: z.string().nullable(),
  /** The head of the log, from which to go on with `after`. */
  position: z.int(),
  unseen,
});
export type DeletionsPage = z.infer<typeof deletionsPage>;

/** Finding a deletion's causes takes its bodies. */
export const MAX_WITH_CAUSES = 1000;

export interface DeletionsFilter {
  /** Each is a duration before now, or a time. */
  readonly since?: string | undefined;
  readonly until?: string | undefined;
  readonly kind?: string | undefined;
  readonly namespace?: string | undefined;
  /** One state, or several with commas between. */
  readonly state?: string | undefined;
  readonly rule?: string | undefined;
  /** Part of the name. */
  readonly name?: string | undefined;
}

export interface DeletionsQuery extends DeletionsFilter, PageQuery {
  readonly causes?: boolean | undefined;
  /** Part of the name of whoever chose to delete it. */
  readonly actor?: string | undefined;
  /** Only what has changed state since this position. */
  readonly after?: number | undefined;
}

/** One item for each object, the latest change first. */
export function listDeletions(
  store: StoreReader,
  clock: Clock,
  query: DeletionsQuery,
): Promise<DeletionsPage> {
  const { actor, after } = query;
  return readCommittedWithSight(store, clock, async (snapshot, sight) => {
    if (query.causes && (query.limit ?? 0) > MAX_WITH_CAUSES)
      throw new Problem('input', `With causes, the limit must be from 1 to ${MAX_WITH_CAUSES}.`);
    const { where, kind, since } = await readFilter(snapshot, sight.now, query);
    const select = async (
      before: { below: number } | undefined,
      limit: number,
    ): Promise<Row<'deletions'>[]> => {
      const position = before ?? (after === undefined ? undefined : { above: after });
      const found = await snapshot.select('deletions', {
        where: { ...where, position },
        orderBy: 'position',
        descending: true,
        limit,
      });
      return found.filter((row) => row.position > (after ?? 0));
    };
    const { rows, next } =
      actor === undefined
        ? await pageOf(query, select, positionOf)
        : await searchPages(
            query,
            async (step) => {
              const page = await pageOf(step, select, positionOf);
              return { ...page, rows: await madeBy(snapshot, page.rows, actor) };
            },
            positionOf,
          );
    const origins = query.causes ? await originsOf(snapshot, rows) : [];
    return {
      items: rows.map((row, index) => ({ ...toItem(row), ...origins[index] })),
      next,
      position: snapshot.head.position,
      unseen: unseenBy(sight, kind, next === null && after === undefined ? (since ?? '') : undefined),
    };
  });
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
  const where = {
    kind,
    namespace,
    rule,
    name: name === undefined ? undefined : { contains: name },
    at: until ? { atLeast: since ?? instantOf(0), atMost: until } : since ? { atLeast: since } : undefined,
    state: state === undefined ? undefined : { in: parseChoices('state', state, deletionState.options) },
  };
  return { where, kind, since, until };
}

function positionOf({ position }: Row<'deletions'>): number {
  return position;
}
