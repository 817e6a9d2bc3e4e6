import type { ReplyFrom, RouteName } from '@sexton/protocol';
import {
  keepPreviousData,
  QueryClient,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
} from '@tanstack/react-query';
import { ask, type Request } from './ask.ts';

export const REFRESH_MS = 5000;

export const queryClient = new QueryClient({
  defaultOptions: {
    // An answer from an earlier visit would look current until the new one came, so none is kept.
    // And loopback works when the browser thinks that it is offline.
    queries: { retry: false, gcTime: 0, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
});

interface Options {
  /** How often to ask again. With false, it is asked once. */
  readonly everyMs?: number | false;
  readonly enabled?: boolean;
  /** Goes on showing the answer to the last input, until there is one to this. */
  readonly keepsLast?: boolean;
}

export function useAnswer<Name extends RouteName>(
  name: Name,
  input: Request<Name>,
  { everyMs = REFRESH_MS, enabled = true, keepsLast = false }: Options = {},
): UseQueryResult<ReplyFrom<Name>> {
  return useQuery<ReplyFrom<Name>>({
    queryKey: [name, input],
    queryFn: ({ signal }) => ask(name, input, signal),
    enabled,
    refetchInterval: everyMs,
    staleTime: everyMs === false ? 'static' : everyMs,
    placeholderData: keepsLast ? keepPreviousData : undefined,
  });
}

/** After a command, all that is on the page is asked again. */
export function useCommand<Name extends 'approve' | 'pause' | 'resume'>(
  name: Name,
): UseMutationResult<ReplyFrom<Name>, Error, Request<Name>> {
  return useMutation({
    mutationFn: (input: Request<Name>) => ask(name, input),
    onSettled: () => void queryClient.invalidateQueries(),
  });
}
