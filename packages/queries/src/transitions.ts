import { type Clock, recordsOfType, type Snapshot, type StoreReader } from '@sexton/engine';
import { plus } from '@sexton/model';
import { isFinal, type Row, type Where } from '@sexton/state';
import { z } from 'zod';
import { filterByActor, matchesUsername } from './actors/deleter.ts';
import { SKEW_MS } from './actors/find-request.ts';
import { describeCut } from './caveats.ts';
import { deletionItem, toItem } from './deletion-item.ts';
import { readFilter, type TransitionsQuery } from './deletions.ts';
import { lastPositionBy } from './positions.ts';

/** These limits keep each page a short read, however far behind the client is. */
const PAGE = { items: 1000, records: 20_000 };
const POLL_MS = 500;

export const transitionsPage = z.object({
  /** Each item as it was when it entered that state, the oldest first. */
  items: z.array(deletionItem),
  /** The last position that this page covers. Pass it as `after` to get the next page. */
  position: z.int(),
  /** Whether the log goes on past that. */
  more: z.boolean(),
  /** Why the page could not begin where it was asked to; null if it did. */
  gap: z.string().nullable(),
});
export type TransitionsPage = z.infer<typeof transitionsPage>;

/** Every change of a deletion's state since a position, a page at a time. */
export function listTransitions(
  store: StoreReader,
  clock: Clock,
  query: TransitionsQuery,
): Promise<TransitionsPage> {
  return store.readCommitted(async (snapshot) => {
    const { where } = await readFilter(snapshot, clock.now(), query);
    const head = snapshot.head.position;
    const { after = head, actor } = query;
    if (after > head) {
      const gap = `The log ends at record ${head}, before ${after}. It is another log, or has gone back in time.`;
      return { items: [], position: head, more: false, gap };
    }

    const end = Math.min(head, after + PAGE.records);
    const rows = await snapshot.select('transitions', {
      where: { ...where, position: { atLeast: after + 1, atMost: end } },
      orderBy: 'position',
      limit: PAGE.items,
    });
    // Read after the rows, so that a pruning which took some of them is noticed.
    const [pruning] = await snapshot.select('prunings');
    if (pruning && after < pruning.cut.position) {
      const gap = `${describeCut(pruning.cut)} The changes from record ${after + 1} to there are lost.`;
      return { items: [], position: pruning.cut.position, more: true, gap };
    }
    const position = rows[PAGE.items - 1]?.position ?? end;
    const found =
      actor === undefined
        ? rows
        : await transitionsByActor(snapshot, rows, where, { actor, after, position });
    return { items: found.map(toItem), position, more: position < head, gap: null };
  });
}

/** The pages from a position on, as the log grows, until the signal aborts. */
export async function* followTransitions(
  list: (query: TransitionsQuery) => Promise<TransitionsPage>,
  query: TransitionsQuery,
  clock: Clock,
  signal: AbortSignal,
): AsyncGenerator<TransitionsPage> {
  for (let { after } = query; !signal.aborted; ) {
    const page = await list({ ...query, after });
    yield page;
    after = page.position;
    if (!page.more) await clock.sleep(POLL_MS, signal);
  }
}

/**
 * The transitions that one actor caused. An audit event often arrives after its deletion, so each transition appears
 * on the page that has the later of the two records.
 */
async function transitionsByActor(
  snapshot: Snapshot,
  rows: readonly Row<'transitions'>[],
  where: Where<'transitions'>,
  { actor, after, position }: { actor: string; after: number; position: number },
): Promise<Row<'transitions'>[]> {
  const requests = await recordsOfType(snapshot, 'audit', { after, upTo: position, limit: PAGE.records });
  const [firstRequestAt] = requests
    .flatMap(({ entry }) => (matchesUsername(entry, actor) ? entry.receivedAt : []))
    .sort();
  const since = firstRequestAt && (await lastPositionBy(snapshot, plus(firstRequestAt, -SKEW_MS)));
  const earlier =
    typeof since === 'number'
      ? await snapshot.select('transitions', {
          where: { ...where, position: { atLeast: since, atMost: after } },
          orderBy: 'position',
        })
      : [];
  const leaving = [...earlier, ...rows].filter(({ state }) => isFinal(state) || state === 'terminating');
  return filterByActor(
    snapshot,
    leaving,
    actor,
    (row, deleter) => deleter.position <= position && Math.max(row.position, deleter.position) > after,
  );
}
