import { type Clock, deletionState, type Row, type StoreReader, splitKind } from '@sexton/core';
import { z } from 'zod';
import { madeBy } from './actors/deleter.ts';
import { findKind } from './find-kind.ts';
import { type PageQuery, pageOf, parseChoices, searchPages } from './paging.ts';
import { parseTime } from './points.ts';
import { readWithSight } from './sight.ts';
import { unseen, unseenBy } from './unseen.ts';

export const deletionItem = z.object({
  uid: z.string(),
  group: z.string(),
  kind: z.string(),
  namespace: z.string(),
  name: z.string(),
  state: z.string(),
  reason: z.string(),
  detail: z.string(),
  rule: z.string().nullable(),
  at: z.string(),
  position: z.int(),
});
export type DeletionItem = z.infer<typeof deletionItem>;

export const deletionsPage = z.object({
  items: z.array(deletionItem),
  next: z.string().nullable(),
  /** The head of the log, from which to go on with `after`. */
  position: z.int(),
  unseen,
});
export type DeletionsPage = z.infer<typeof deletionsPage>;

export interface DeletionsQuery extends PageQuery {
  /** A duration before now, or a time. */
  readonly since?: string | undefined;
  readonly kind?: string | undefined;
  readonly namespace?: string | undefined;
  /** One state, or several with commas between. */
  readonly state?: string | undefined;
  readonly rule?: string | undefined;
  /** Part of the name. */
  readonly name?: string | undefined;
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
  const { namespace, rule, name, actor, since, state, after } = query;
  return readWithSight(store, clock, async (snapshot, sight) => {
    const kind = query.kind === undefined ? undefined : await findKind(snapshot, query.kind);
    const where = {
      kind,
      namespace,
      rule,
      name: name === undefined ? undefined : { contains: name },
      at: since === undefined ? undefined : { atLeast: parseTime(since, sight.now) },
      state: state === undefined ? undefined : { in: parseChoices('state', state, deletionState.options) },
    };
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
    return {
      items: rows.map(toItem),
      next,
      position: snapshot.head.position,
      unseen: unseenBy(
        sight,
        kind,
        next === null && after === undefined ? (where.at?.atLeast ?? '') : undefined,
      ),
    };
  });
}

/** All that has come to a new state since a position, the oldest first, and the position to go on from. */
export async function changesAfter(
  list: (query: DeletionsQuery) => Promise<DeletionsPage>,
  filter: DeletionsQuery,
  after: number,
): Promise<{ items: DeletionItem[]; position: number }> {
  const query = { ...filter, since: undefined, limit: undefined, after };
  const { items, position, ...first } = await list(query);
  for (let { next } = first; next !== null; ) {
    const page = await list({ ...query, cursor: next });
    items.push(...page.items);
    ({ next } = page);
  }
  return { items: items.reverse(), position };
}

function positionOf({ position }: Row<'deletions'>): number {
  return position;
}

export function toItem(
  row: Omit<Row<'deletions'>, 'state' | 'decision' | 'owedAt'> & { state: string },
): DeletionItem {
  const { uid, namespace, name, state, reason, detail, rule, at, position } = row;
  const { name: kind, group } = splitKind(row.kind);
  return { uid, group, kind, namespace, name, state, reason, detail, rule, at, position };
}
