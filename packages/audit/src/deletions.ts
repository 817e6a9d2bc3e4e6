import {
  type Clock,
  type DeletionState,
  deletionState,
  didYouMean,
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
import { readWithSight } from './sight.ts';
import { unseen, unseenBy } from './unseen.ts';

export const DELETIONS_LIMIT = { default: 500, max: 100_000 };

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

export interface DeletionsQuery {
  /** A duration before now, or a time. */
  readonly since?: string | undefined;
  readonly kind?: string | undefined;
  readonly namespace?: string | undefined;
  /** One state, or several with commas between. */
  readonly state?: string | undefined;
  readonly rule?: string | undefined;
  readonly limit?: number | undefined;
  /** The `next` of the page before. */
  readonly cursor?: string | undefined;
}

/** One item for each object, the latest change first. */
export function listDeletions(
  store: StoreReader,
  clock: Clock,
  query: DeletionsQuery,
): Promise<DeletionsPage> {
  const { namespace, rule, since, state, cursor, limit = DELETIONS_LIMIT.default } = query;
  return readWithSight(store, clock, async (snapshot, sight) => {
    if (limit < 1 || limit > DELETIONS_LIMIT.max)
      throw new Problem('input', `The limit must be from 1 to ${DELETIONS_LIMIT.max}.`);
    if (cursor !== undefined && !/^\d{1,15}$/.test(cursor))
      throw new Problem('input', 'The cursor must be the "next" of an earlier page.');
    const kind = query.kind === undefined ? undefined : await findKind(snapshot, query.kind);
    const where = {
      kind,
      namespace,
      rule,
      at: since === undefined ? undefined : { atLeast: parseSince(since, sight.now) },
      state: state === undefined ? undefined : { in: state.split(',').map(parseState) },
      position: cursor === undefined ? undefined : { below: Number(cursor) },
    };
    const rows = await snapshot.select('deletions', {
      where,
      orderBy: 'position',
      descending: true,
      limit: limit + 1,
    });
    const items = rows.slice(0, limit).map(toItem);
    return {
      items,
      next: rows.length > limit ? String(items.at(-1)?.position) : null,
      unseen: unseenBy(sight, kind),
    };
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

function parseState(text: string): DeletionState {
  const parsed = deletionState.safeParse(text.trim().toLowerCase());
  if (parsed.success) return parsed.data;
  const states = deletionState.options;
  throw new Problem(
    'input',
    `Unknown state "${text}".${didYouMean(text, states) || ` The states are ${states.join(', ')}.`}`,
  );
}
