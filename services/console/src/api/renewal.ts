import type { Query } from '@tanstack/react-query';
import { useEffect } from 'react';
import { isTransient } from './ask.ts';
import { followHead } from './follow-head.ts';
import { queryClient } from './use-answer.ts';
import { useShownSince } from './use-shown-since.ts';

const CHECK_MS = 200;
const RETRY_MS = 2000;
/** A question waits this many times as long as its last answer took, so that no page keeps the server busy. */
const REST_FACTOR = 4;
/** The longest rest. That of the status is short, as an old status makes the page say that Sexton does not answer. */
const MAX_REST_MS = { status: 3000, other: 40_000 };

/** When the stream last said anything, and when it last said that the log may have grown. */
const heard = { anythingMs: 0, growthMs: 0, position: null as number | null };
const askedMs = new WeakMap<object, number>();

queryClient.getQueryCache().subscribe((event) => {
  if (event.type === 'updated' && event.action.type === 'fetch') askedMs.set(event.query, Date.now());
});

/** Asks each question on the page again once its answer may have changed. A tab that is out of sight asks nothing. */
export function useRenewal(isEnabled: boolean): void {
  const isVisible = useShownSince() !== null;
  useEffect(() => {
    if (!isEnabled || !isVisible) return undefined;
    const stop = new AbortController();
    void followHead(hear, stop.signal);
    const timer = setInterval(() => {
      const cache = queryClient.getQueryCache();
      for (const query of cache.findAll({ type: 'active', fetchStatus: 'idle', predicate: isDue }))
        query.fetch().catch(() => {});
    }, CHECK_MS);
    return () => {
      stop.abort();
      clearInterval(timer);
    };
  }, [isEnabled, isVisible]);
}

function hear(position: number | null): void {
  heard.anythingMs = Date.now();
  if (position === null || position !== heard.position) heard.growthMs = heard.anythingMs;
  heard.position = position;
}

function isDue(query: Query): boolean {
  const { error, dataUpdatedAt, errorUpdatedAt } = query.state;
  const [asked = 0, answered] = [askedMs.get(query), Math.max(dataUpdatedAt, errorUpdatedAt)];
  const everyMs = query.meta?.everyMs;
  const isStatus = query.queryKey[0] === 'status';
  const restMs = Math.min(REST_FACTOR * (answered - asked), MAX_REST_MS[isStatus ? 'status' : 'other']);
  const hasRested = (leastMs: number): boolean => Date.now() >= Math.max(asked + leastMs, answered + restMs);
  if (error && isTransient(error)) return heard.anythingMs >= asked && hasRested(RETRY_MS);
  // The status changes with time alone, as when the watcher falls silent.
  const newsMs = isStatus ? heard.anythingMs : heard.growthMs;
  return typeof everyMs === 'number' && newsMs >= asked && hasRested(everyMs);
}
