import {
  addressOf,
  DECIDER_VERSION,
  durationMs,
  elapsedMs,
  hasChange,
  type Identity,
  type Instant,
  MAX_HEARTBEAT_AGE_MS,
  MAX_READ_AGE_MS,
  type ObjectName,
  plus,
  type Reason,
  type Verdict,
  whenOf,
} from '@sexton/model';
import {
  type ActiveRule,
  budgetOf,
  committed,
  coverageOf,
  deleteAttemptOn,
  isActive,
  rowOf,
  ruleNamed,
  type View,
  verdictOn,
  WHOLE,
} from '@sexton/state';
import { type Scope, scopeOfLabels, scopeOfRule } from '../checks.ts';
import { scopesTakenEmpty } from '../confirming-lists.ts';
import { steadySince, viewTooOld, watcherBehind } from './current-view.ts';

const REREAD_AFTER_MS = 10_000;

export interface ClosedGate {
  readonly reason:
    | 'paused'
    | 'attempt-open'
    | 'backing-off'
    | 'watcher-down'
    | 'watcher-behind'
    | 'syncing'
    | 'counting'
    | 'clock-unchecked'
    | 'lists-stale'
    | 'read-stale'
    | 'target-unverified';
  readonly detail: string;
}

export const ATTEMPT_OPEN: ClosedGate = { reason: 'attempt-open', detail: 'Another attempt is open.' };

export const LISTS_STALE: ClosedGate = {
  reason: 'lists-stale',
  detail: 'What would go with it must be listed again.',
};

type Gated = Pick<Verdict, 'rule' | 'reason' | 'link' | 'since' | 'radius'> & { readonly target: Identity };

/** These rest on what the watch shows of a trigger, and not on its absence. */
const TRIGGER_EXISTS: readonly Reason[] = ['trigger-terminating', 'trigger-unmatched', 'not-generated'];

/**
 * What stands between a sound decision to delete and an attempt at this moment; null if nothing.
 * These pass by themselves, so they delay the attempt and leave the decision as it is.
 */
export function closedGate(
  view: View,
  verdict: Gated,
  time: Instant,
  decider: number = DECIDER_VERSION,
): ClosedGate | null {
  const { target, link, since, radius } = verdict;
  const needsCurrentView = hasChange(decider, 'current-view');
  const rule = ruleNamed(view, verdict.rule);
  const doubt =
    backingOff(deleteAttemptOn(view, target.uid), time) ||
    staleScope(view, [target, link?.trigger, scopeOfRule(rule), scopeOfLabels(rule)], time) ||
    (rule &&
      isActive(rule) &&
      staleScope(view, scopesTakenEmpty(view, { rule, object: target, link }), time)) ||
    (rule && isActive(rule) && (uncounted(view, rule, target, time) ?? uncheckedClock(view, rule, since))) ||
    doubtAbout(view, target, time) ||
    doubtAboutTrigger(view, verdict, time);
  if (doubt) return doubt;
  const listedAt = radius?.listedAt;
  const isFromBeforeStall = listedAt && needsCurrentView && listedAt <= steadySince(view);
  if (isFromBeforeStall || (listedAt && elapsedMs(listedAt, time) > MAX_READ_AGE_MS)) return LISTS_STALE;
  // Last, so that reads and lists are renewed while the watcher catches up.
  return needsCurrentView ? (watcherBehind(view, time) ?? viewTooOld(view, time)) : null;
}

export function backingOff(
  attempt: { readonly result: string | null; readonly retryAt: Instant | null } | undefined,
  time: Instant,
): ClosedGate | null {
  if (attempt?.result === null) return ATTEMPT_OPEN;
  return attempt?.retryAt && time < attempt.retryAt
    ? { reason: 'backing-off', detail: `The next attempt is due at ${attempt.retryAt}.` }
    : null;
}

export function staleScope(view: View, scopes: readonly Scope[], time: Instant): ClosedGate | null {
  const watcher = rowOf(view, 'leaders', 'watcher');
  if (!watcher?.active || elapsedMs(watcher.heartbeatAt, time) > MAX_HEARTBEAT_AGE_MS) {
    return { reason: 'watcher-down', detail: 'No watcher is recording the cluster.' };
  }
  for (const scope of scopes) {
    const state = scope && coverageOf(view, scope)?.state;
    if (!scope || state === 'live' || state === 'removed') continue;
    return { reason: 'syncing', detail: `The view of ${scope.kind} is not current yet.` };
  }
  return null;
}

/** Whether a worker can open a gate by itself, with a live read. */
export function opensWithRead({ reason }: ClosedGate): boolean {
  return reason === 'read-stale' || reason === 'target-unverified' || reason === 'lists-stale';
}

/** Deletions that together would exceed a rule's budget must be held before the first one is sent. */
function uncounted(view: View, rule: ActiveRule, { uid }: Identity, time: Instant): ClosedGate | null {
  const standing = verdictOn(view, uid, rule.name);
  if (!standing?.claim) return null;
  const planner = rowOf(view, 'leaders', 'planner');
  const budget = budgetOf(view, rule, time);
  const isDeciding = planner?.backlogged && planner.settledBasis < standing.claimBasis;
  return isDeciding || committed(budget) + budget.unsure > rule.spec.budget.max
    ? { reason: 'counting', detail: "Sexton is still counting this wave against the rule's budget." }
    : null;
}

/** A clock can jump at any moment, so it must have been compared with the API server's since the expiry fell due. */
function uncheckedClock(view: View, { spec }: ActiveRule, since: Instant | null): ClosedGate | null {
  if (!whenOf(spec).expired || !since) return null;
  const checkedAt = rowOf(view, 'clocks', WHOLE)?.at ?? '';
  if (checkedAt >= plus(since, durationMs(spec.grace))) return null;
  return {
    reason: 'clock-unchecked',
    detail: "The planner has yet to compare its clock with the API server's.",
  };
}

/**
 * A restored cluster issues its versions a second time, so across a break in the watch even a
 * precondition can pass on an object that has changed. So until the kind has been listed again, the object must be read.
 */
export function doubtAbout(
  view: View,
  target: Identity,
  time: Instant,
  mayBeGone = false,
): ClosedGate | null {
  const coverage = coverageOf(view, target);
  const resumedAt = coverage?.resumed ? coverage.position : 0;
  if ((rowOf(view, 'objects', target.uid)?.position ?? 0) > resumedAt) return null;
  const read = rowOf(view, 'reads', addressOf(target));
  if (read && read.result !== 'failed' && read.basis >= resumedAt && (read.result === 'present' || mayBeGone))
    return null;
  return read?.result === 'failed' && elapsedMs(read.at, time) < REREAD_AFTER_MS
    ? { reason: 'backing-off', detail: `It must be read again, and that fails: ${read.message}` }
    : { reason: 'target-unverified', detail: 'It must be read again, as the watch was broken.' };
}

function doubtAboutTrigger(view: View, { link, reason }: Gated, time: Instant): ClosedGate | null {
  const reread: ClosedGate = { reason: 'read-stale', detail: 'Its trigger must be read again.' };
  // Lists confirm that no trigger has some labels.
  if (!link || link.labels) return null;
  if (!TRIGGER_EXISTS.includes(reason)) return isReadStale(view, link.trigger, time) ? reread : null;
  const doubt = doubtAbout(view, { ...link.trigger, uid: link.trigger.uid ?? '' }, time, true);
  return doubt?.reason === 'target-unverified' ? reread : doubt;
}

/** A read from before a break in the watch is stale at any age: the cluster may have been restored in it. */
function isReadStale(view: View, trigger: ObjectName, time: Instant): boolean {
  const read = rowOf(view, 'reads', addressOf(trigger));
  if (!read || elapsedMs(read.startedAt, time) > MAX_READ_AGE_MS) return true;
  return read.basis < (coverageOf(view, trigger)?.livePosition ?? 0);
}
