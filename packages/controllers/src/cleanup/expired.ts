import type { Candidate } from '@sexton/guards';
import {
  durationMs,
  type ExpirySource,
  type Finding,
  hold,
  type Instant,
  latest,
  none,
  ownExpiryOf,
  plus,
} from '@sexton/model';

/** `when.expired`: the object has reached the rule's age, or the end of the life that it asks for. */
export function findExpired(subject: Candidate, { after }: ExpirySource): Finding | null {
  const { createdAt } = subject.object;
  if (createdAt === null) return hold('age-unknown', 'It has no readable creationTimestamp.');
  if (after !== undefined)
    return findAt(subject, plus(createdAt, durationMs(after)), `It is older than ${after}.`);

  const own = ownExpiryOf(subject.body, createdAt);
  if (!own) return null;
  if (own.type === 'at') return findAt(subject, own.at, `It expired at ${own.at} (${own.mark}).`);
  return own.type === 'never'
    ? none('not-expired', `It never expires (${own.mark}).`)
    : hold('ttl-invalid', `Sexton cannot read ${own.mark}. Write ${own.expected}.`);
}

function findAt({ object, rule, previous, time }: Candidate, expiresAt: Instant, fact: string): Finding {
  if (time < expiresAt) {
    const detail = `It expires at ${expiresAt}.`;
    return { action: 'none', reason: 'not-expired', detail, wakeAt: expiresAt };
  }

  // An object that a rule, a label or a shortened TTL makes overdue still gets the whole grace period.
  const noticedAt = previous?.since ?? (previous?.wakeAt === expiresAt ? null : object.changedAt);
  const since = latest(expiresAt, rule.at, noticedAt);
  const dueAt = plus(since, durationMs(rule.spec.grace));
  if (time >= dueAt) return { action: 'delete', reason: 'expired', detail: fact, since };
  return { action: 'wait', reason: 'grace', detail: fact, since, wakeAt: dueAt };
}
