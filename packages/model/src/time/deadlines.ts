/** The bounds in time that more than one role relies on. */

/** A confirming read or a live list older than this is made again before the next attempt. */
export const MAX_READ_AGE_MS = 30_000;

/** An attempt needs a watcher that was alive this recently, and a deletion a view that was complete this recently. */
export const MAX_VIEW_AGE_MS = 5000;

/** A request leaves within this long of its attempt's record, or not at all. */
export const SEND_WITHIN_MS = 5000;

/** An attempt with no outcome after this long is closed as unrecorded, even if its worker lives. */
export const MAX_ATTEMPT_AGE_MS = 45_000;

/** Leaders record that they are alive at least this often, and count as lost after three missed beats. */
export const HEARTBEAT_MS = 30_000;
export const MAX_HEARTBEAT_AGE_MS = 3 * HEARTBEAT_MS;

/** The rest between the planner's background passes, and how old the last one may be. */
export const PASS_INTERVAL_MS = 120_000;
export const MAX_PASS_AGE_MS = 900_000;

/** A planner whose clock is further than this from the API server's lets nothing expire. */
export const MAX_CLOCK_OFFSET_MS = 30_000;

export function isSkewed(offsetMs: number): boolean {
  return Math.abs(offsetMs) > MAX_CLOCK_OFFSET_MS;
}

/** The API server is told to give up on a create after this long. So by the second, one has landed or never will. */
export const WRITE_TIMEOUT_MS = 15_000;
export const LANDS_WITHIN_MS = SEND_WITHIN_MS + WRITE_TIMEOUT_MS + 5000;

/** The same for a call to a resource. Its code is told to give up, and is trusted to do so within 15 s. */
export const CALL_TIMEOUT_MS = 30_000;
export const CALL_LANDS_WITHIN_MS = SEND_WITHIN_MS + CALL_TIMEOUT_MS + 15_000;
