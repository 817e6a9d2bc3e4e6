import type { Status } from '@sexton/queries';
import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { useAnswer } from './use-answer.ts';
import { useShownSince } from './use-shown-since.ts';

const STATUS_MS = 1000;
/** A server that hangs, and a laptop that has slept, give no error. */
const STALE_MS = 15_000;

export interface StatusView {
  readonly answer: UseQueryResult<Status>;
  readonly status: Status | undefined;
  /** What is on the page may no longer be so. */
  readonly isStale: boolean;
  readonly isExported: boolean;
  /** Whether the reader may see every object, and not only those that their own rights cover. */
  readonly mayViewAll: boolean;
  /** Why no command can be given at present; null if one can. */
  readonly disabledReason: string | null;
}

export function useStatus(): StatusView {
  const answer = useAnswer('status', {}, { everyMs: STATUS_MS });
  const { data: status, dataUpdatedAt, isError } = answer;
  const [overdueSince, setOverdueSince] = useState(0);
  const shownSince = useShownSince();
  useEffect(() => {
    // A hidden tab asks nothing, so no answer is overdue.
    if (shownSince === null) return undefined;
    const dueMs = Math.max(dataUpdatedAt, shownSince) + STALE_MS;
    const timer = setTimeout(() => setOverdueSince(dataUpdatedAt), dueMs - Date.now());
    return () => clearTimeout(timer);
  }, [dataUpdatedAt, shownSince]);

  const isStale = status !== undefined && (isError || overdueSince === dataUpdatedAt);
  const isExported = status?.notices.some(({ code }) => code === 'exported') ?? false;
  const disabledReason = isExported
    ? 'An exported file can only be read.'
    : isStale
      ? 'Sexton does not answer.'
      : null;
  const mayViewAll = status?.caller?.mayViewAll ?? true;
  return { answer, status, isStale, isExported, mayViewAll, disabledReason };
}
