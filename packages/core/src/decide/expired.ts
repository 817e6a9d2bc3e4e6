import { durationMs } from '../time/duration.ts';
import { latest, plus } from '../time/instant.ts';
import type { Case } from './case.ts';
import type { Finding } from './verdict.ts';

/** `when.expired`: the object has reached an age. */
export function findExpired({ object, rule, standing, time }: Case, after: string): Finding {
  if (object.createdAt === null) {
    return { action: 'hold', reason: 'age-unknown', detail: 'It has no readable creationTimestamp.' };
  }
  const expiresAt = plus(object.createdAt, durationMs(after));
  if (time < expiresAt) {
    return {
      action: 'none',
      reason: 'not-expired',
      detail: `It expires at ${expiresAt}.`,
      wakeAt: expiresAt,
    };
  }
  // An old object that a rule or a label brings into scope still gets the whole grace period.
  const since = standing?.since ?? latest(expiresAt, rule.at, standing?.wakeAt ? null : object.changedAt);
  const dueAt = plus(since, durationMs(rule.spec.grace));
  const fact = `It is older than ${after}.`;
  if (time >= dueAt) return { action: 'delete', reason: 'expired', detail: fact, since };
  return {
    action: 'wait',
    reason: 'grace',
    detail: `${fact} The grace period ends at ${dueAt}.`,
    since,
    wakeAt: dueAt,
  };
}
