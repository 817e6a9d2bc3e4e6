import type { ReplyFrom, RouteName } from '@sexton/protocol';
import {
  keepPreviousData,
  QueryClient,
  type UseQueryOptions,
  type UseQueryResult,
  useQuery,
} from '@tanstack/react-query';
import { useState } from 'react';
import { ask, type Request } from './ask.ts';

export const REFRESH_MS = 1500;

export const queryClient = new QueryClient({
  defaultOptions: {
    // An answer from an earlier visit would look current until the new one came, so none is kept. Only the event
    // stream makes one stale. And loopback works when the browser thinks that it is offline.
    queries: { retry: false, gcTime: 0, staleTime: Number.POSITIVE_INFINITY, networkMode: 'always' },
    mutations: { networkMode: 'always', gcTime: Number.POSITIVE_INFINITY },
  },
});

interface Options {
  /** It is asked again as the log grows, at most this often. With false, it is answered once. */
  readonly everyMs?: number | false;
  readonly enabled?: boolean;
  /** Goes on showing the answer to the last input, until there is one to this. */
  readonly keepsLast?: boolean;
}

export function question<Name extends RouteName>(
  name: Name,
  input: Request<Name>,
  { everyMs = REFRESH_MS, enabled = true, keepsLast = false }: Options = {},
): UseQueryOptions<ReplyFrom<Name>> {
  return {
    queryKey: [name, input],
    queryFn: ({ signal }) => ask(name, input, signal),
    enabled,
    meta: { everyMs },
    retryOnMount: false,
    placeholderData: keepsLast ? keepPreviousData : undefined,
  };
}

export function useAnswer<Name extends RouteName>(
  name: Name,
  input: Request<Name>,
  options?: Options,
): UseQueryResult<ReplyFrom<Name>> {
  const answer = useQuery(question(name, input, options));
  // A question that failed stays failed while it is asked again, or what the page says of that would flicker.
  const [lastError, setLastError] = useState(answer.error);
  if (answer.error && answer.error !== lastError) setLastError(answer.error);
  const isRetrying = answer.isPending && answer.errorUpdateCount > 0 && lastError !== null;
  const failed = {
    error: lastError,
    isError: true,
    isLoadingError: true,
    isPending: false,
    isLoading: false,
  };
  return isRetrying ? ({ ...answer, ...failed } as typeof answer) : answer;
}
