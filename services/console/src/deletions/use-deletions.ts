import type { DeletionsPage, Timeline } from '@sexton/queries';
import { stateLabelled } from '@sexton/state/labels';
import {
  type InfiniteData,
  type UseInfiniteQueryResult,
  type UseQueryResult,
  useInfiniteQuery,
  useQuery,
} from '@tanstack/react-query';
import { useMemo } from 'react';
import { ask, type Request } from '../api/ask.ts';
import { queryClient } from '../api/use-answer.ts';
import type { Item } from './cascades.ts';

const [FIRST_PAGE, LATER_PAGE] = [200, 1000];
const [TAIL_MS, SEARCH_MS] = [1000, 3000];
const MAX_TAIL = 20_000;

export type Filter = Omit<Request<'deletions'>, 'limit' | 'cursor' | 'after' | 'causes'>;

interface Tail {
  readonly items: readonly Item[];
  /** The heads at the last two looks. An owner's end can be recorded after its dependent's, so each change is asked for twice. */
  readonly heads: readonly [number, number];
}

export interface Listing {
  readonly pages: UseInfiniteQueryResult<InfiniteData<DeletionsPage>>;
  readonly tail: UseQueryResult<Tail>;
  /** The latest change first. */
  readonly items: readonly Item[];
}

/**
 * The pages that have been read, which stand still, under all that has changed since the first of them.
 * `period` is what the server now makes of the filter's times, which may be relative or yet to come.
 */
export function useDeletions(filter: Filter, isLive: boolean, period: Timeline | undefined): Listing {
  // An audit event can name the actor of a deletion long after it, so such a list is read again whole.
  const isByActor = filter.actor !== undefined;
  const pages = useInfiniteQuery({
    queryKey: ['listing', filter],
    queryFn: ({ pageParam: cursor, signal }) =>
      ask('deletions', { ...filter, causes: true, cursor, limit: cursor ? LATER_PAGE : FIRST_PAGE }, signal),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    meta: { everyMs: isLive && isByActor && SEARCH_MS },
    structuralSharing: false,
  });
  const start = pages.data?.pages[0]?.position;
  // An object that no longer passes these must leave the list, so the tail is told of it too.
  const { state, since, until, rule, ...lasting } = filter;

  const tail = useQuery({
    queryKey: ['tail', filter, start],
    enabled: isLive && !isByActor && start !== undefined,
    meta: { everyMs: TAIL_MS },
    structuralSharing: false,
    async queryFn({ queryKey, signal }): Promise<Tail> {
      const { items, heads } = queryClient.getQueryData<Tail>(queryKey) ?? {
        items: [],
        heads: [start ?? 0, start ?? 0],
      };
      const page = await ask(
        'deletions',
        { ...lasting, causes: true, after: heads[0], limit: LATER_PAGE },
        signal,
      );
      if (page.next !== null || items.length > MAX_TAIL)
        await queryClient.resetQueries({ queryKey: ['listing'] });
      return {
        items: page.items.length > 0 ? latestOf(page.items, items) : items,
        heads: [heads[1], page.position],
      };
    },
  });

  const [read, changed] = [pages.data?.pages, tail.data?.items];
  // A period begins no earlier than a pruned log's cut, and what is held can be older than that.
  const from = since && !period?.unseen.some(({ code }) => code === 'pruned') ? period?.from : undefined;
  const to = until && (period?.to ?? '');
  const items = useMemo(() => {
    const states = state?.split(',').map((each) => stateLabelled(each).trim().toLowerCase());
    const passes = (item: Item): boolean =>
      item.at >= (from ?? '') &&
      (item.position <= (start ?? 0) ||
        (item.at <= (to ?? item.at) &&
          (states?.includes(item.state) ?? true) &&
          (rule ?? item.rule) === item.rule));
    return latestOf(changed ?? [], read?.flatMap((page) => page.items) ?? []).filter(passes);
  }, [read, changed, start, state, from, to, rule]);
  return { pages, tail, items };
}

function latestOf(newer: readonly Item[], older: readonly Item[]): Item[] {
  const uids = new Set(newer.map(({ uid }) => uid));
  return [...newer, ...older.filter(({ uid }) => !uids.has(uid))];
}
