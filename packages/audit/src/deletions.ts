import {
  type Clock,
  deletionState,
  type Instant,
  instantOf,
  Problem,
  parseDuration,
  parseInstant,
  type Row,
  type StoreReader,
  splitKind,
} from '@sexton/core';
import { z } from 'zod';
import { findKind } from './find-kind.ts';
import { type PageQuery, pageOf, parseChoices } from './paging.ts';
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

export const deletionsPage = z.object({ items: z.array(deletionItem), next: z.string().nullable(), unseen });
export type DeletionsPage = z.infer<typeof deletionsPage>;

export interface DeletionsQuery extends PageQuery {
  /** A duration before now, or a time. */
  readonly since?: string | undefined;
  readonly kind?: string | undefined;
  readonly namespace?: string | undefined;
  /** One state, or several with commas between. */
  readonly state?: string | undefined;
  readonly rule?: string | undefined;
}

/** One item for each object, the latest change first. */
export function listDeletions(
  store: StoreReader,
  clock: Clock,
  query: DeletionsQuery,
): Promise<DeletionsPage> {
  const { namespace, rule, since, state } = query;
  return readWithSight(store, clock, async (snapshot, sight) => {
    const kind = query.kind === undefined ? undefined : await findKind(snapshot, query.kind);
    const where = {
      kind,
      namespace,
      rule,
      at: since === undefined ? undefined : { atLeast: parseSince(since, sight.now) },
      state: state === undefined ? undefined : { in: parseChoices('state', state, deletionState.options) },
    };
    const { rows, next } = await pageOf(
      query,
      (position, limit) =>
        snapshot.select('deletions', {
          where: { ...where, position },
          orderBy: 'position',
          descending: true,
          limit,
        }),
      (row) => row.position,
    );
    return { items: rows.map(toItem), next, unseen: unseenBy(sight, kind) };
  });
}

export function toItem(
  row: Omit<Row<'deletions'>, 'state' | 'decision' | 'owedAt'> & { state: string },
): DeletionItem {
  const { uid, namespace, name, state, reason, detail, rule, at, position } = row;
  const { name: kind, group } = splitKind(row.kind);
  return { uid, group, kind, namespace, name, state, reason, detail, rule, at, position };
}

function parseSince(text: string, now: Instant): Instant {
  const agoMs = parseDuration(text);
  const since = agoMs === null ? parseInstant(text) : instantOf(Math.max(0, Date.parse(now) - agoMs));
  if (since) return since;
  throw new Problem(
    'input',
    `Cannot read "${text}" as a duration, such as 24h, or a time, such as 2026-01-31T09:00:00Z.`,
  );
}
