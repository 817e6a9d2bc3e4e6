import type { Candidate } from '@sexton/guards';
import { durationMs, type Finding, type Instant, latest, NAMESPACE, plus, type Reason } from '@sexton/model';
import { objectNamed } from '@sexton/state';

/** For a condition that has held since some time: the grace period, and then the deletion. */
export function dueSince({ rule, time }: Candidate, metAt: Instant, reason: Reason, detail: string): Finding {
  const since = latest(metAt, rule.at);
  const dueAt = plus(since, durationMs(rule.spec.grace));
  return time >= dueAt
    ? { action: 'delete', reason, detail, since }
    : { action: 'wait', reason: 'grace', detail, since, wakeAt: dueAt };
}

/** An object that a rule, a label or a shortened TTL makes overdue still gets the whole grace period. */
export function noticedAt(subject: Candidate, metAt: Instant): Instant {
  const { previous } = subject;
  return previous?.since || previous?.wakeAt === metAt
    ? latest(metAt, previous.since)
    : latest(metAt, lastChangeOf(subject));
}

/** The last change that can have brought an object under its rule. */
export function lastChangeOf({ view, object, rule }: Candidate): Instant {
  const home = { kind: NAMESPACE, namespace: '', name: object.namespace };
  return latest(object.changedAt, rule.spec.match.namespaceSelector && objectNamed(view, home)?.changedAt);
}
