import {
  backingOff,
  type ClosedGate,
  doubtAbout,
  scopeOfRule,
  staleScope,
  watcherBehind,
} from '@sexton/guards';
import {
  bearsOn,
  DECIDER_VERSION,
  elapsedMs,
  FINALIZER_SLOT,
  hasChange,
  type Instant,
  type WriteVerdict,
} from '@sexton/model';
import { attemptIn, controllerOf, rowOf, ruleNamed, type View } from '@sexton/state';
import { staleForWrite } from '../desired-state/inputs.ts';

/** How long to wait for the watch to show a write. Then it is sent again, and the conflict leads to a read. */
const WAIT_FOR_WATCH_MS = 5000;

/** What stands between a sound decision to write and an attempt at this moment; null if nothing. */
export function closedWriteGate(
  view: View,
  verdict: Pick<WriteVerdict, 'trigger' | 'slot' | 'rule' | 'target' | 'aim' | 'change'>,
  time: Instant,
  decider: number = DECIDER_VERSION,
): ClosedGate | null {
  const { trigger, slot, rule, target } = verdict;
  const attempt = attemptIn(view, trigger.uid, slot);
  const object = target.uid === null ? undefined : rowOf(view, 'objects', target.uid);
  const isUnseen =
    attempt?.result === 'done' &&
    attempt.overtakenVersion === object?.resourceVersion &&
    elapsedMs(attempt.at, time) < WAIT_FOR_WATCH_MS;
  if (isUnseen) return { reason: 'syncing', detail: 'The watch has yet to show the last write.' };
  const retryAt = attempt && bearsOn(attempt, verdict) ? attempt.retryAt : null;
  return (
    backingOff(attempt && { result: attempt.result, retryAt }, time) ??
    staleScope(view, [target, trigger, scopeOfRule(ruleNamed(view, rule))], time) ??
    (slot !== FINALIZER_SLOT && controllerOf(ruleNamed(view, rule))
      ? staleForWrite(view, trigger.uid, rule)
      : null) ??
    (hasChange(decider, 'current-view') ? watcherBehind(view, time) : null) ??
    (object ? doubtAbout(view, object, time) : null)
  );
}
