import { elapsedMs, type Instant, MAX_VIEW_AGE_MS } from '@sexton/model';
import { rowOf, type View } from '@sexton/state';

export interface Lag {
  readonly reason: 'watcher-behind';
  readonly detail: string;
}

/** When the watcher was elected, or last came out of a stall. What was seen before then may have changed unnoticed. */
export function steadySince(view: View): Instant {
  return rowOf(view, 'leaders', 'watcher')?.steadySince ?? '';
}

/** Every request needs a watcher that is alive, and has caught up since its last break or stall. */
export function watcherBehind(view: View, time: Instant): Lag | null {
  const watcher = rowOf(view, 'leaders', 'watcher');
  // A heartbeat from the future is from a clock that cannot be compared with this one.
  if (!watcher || Math.abs(elapsedMs(watcher.heartbeatAt, time)) > MAX_VIEW_AGE_MS)
    return { reason: 'watcher-behind', detail: 'The watcher has not just shown that it is alive.' };
  return watcher.currentAt ? null : catchingUp(watcher.laggard);
}

/** A precondition covers one object. Only the view can tell that a deletion has gained a dependent of any kind. */
export function viewTooOld(view: View, time: Instant): Lag | null {
  const { currentAt = null, laggard = null } = rowOf(view, 'leaders', 'watcher') ?? {};
  return currentAt && elapsedMs(currentAt, time) <= MAX_VIEW_AGE_MS ? null : catchingUp(laggard);
}

function catchingUp(kind: string | null): Lag {
  return {
    reason: 'watcher-behind',
    detail: `The watcher has yet to catch up with ${kind ?? 'the cluster'}.`,
  };
}
