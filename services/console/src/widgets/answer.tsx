import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ApiError } from '../api/ask.ts';
import { useStatus } from '../api/use-status.ts';
import { Note } from './notes.tsx';
import { Time } from './time.tsx';

const ADVICE: Readonly<Record<string, string>> = {
  unreachable: 'Check that it is running, and any port-forward.',
  forbidden: "Ask the cluster's administrator for that right, or sign in with another token.",
  unavailable: 'Try again when that is mended.',
};

export function Loading({ children = 'Asking Sexton…' }: { children?: ReactNode }): ReactNode {
  return (
    <p className="loading" role="status">
      {children}
    </p>
  );
}

export function Failure({ error, children }: { error: Error; children?: ReactNode }): ReactNode {
  const code = error instanceof ApiError ? error.code : '';
  return (
    <Note tone={code === 'not-found' || code === 'forbidden' ? 'held' : 'bad'}>
      <span className="lines">{error.message}</span> {ADVICE[code]} {children}
    </Note>
  );
}

interface Props<Reply> {
  readonly to: Pick<UseQueryResult<Reply>, 'data' | 'error' | 'dataUpdatedAt' | 'isPlaceholderData'> & {
    refetch(): unknown;
  };
  readonly children: (reply: Reply) => ReactNode;
}

/** Shows a reply, the wait for it, or why there is none. One that could not be renewed says so. */
export function Answer<Reply>({ to, children }: Props<Reply>): ReactNode {
  const { data, error, dataUpdatedAt, isPlaceholderData } = to;
  if (data === undefined) {
    if (!error) return <Loading />;
    return (
      <Failure error={error}>
        <button type="button" className="link" onClick={() => to.refetch()}>
          Try again
        </button>
      </Failure>
    );
  }
  return (
    <>
      {error && <Outdated error={error} sinceMs={dataUpdatedAt} />}
      <div className="contents" data-stale={Boolean(error) || isPlaceholderData || undefined}>
        {children(data)}
      </div>
    </>
  );
}

/** When Sexton does not answer at all, the banner has said so. */
export function Outdated({ error, sinceMs }: { error: Error; sinceMs: number }): ReactNode {
  return (
    !useStatus().isStale && (
      <Failure error={error}>
        What is shown is as of <Time at={new Date(sinceMs).toISOString()} inline />.
      </Failure>
    )
  );
}
