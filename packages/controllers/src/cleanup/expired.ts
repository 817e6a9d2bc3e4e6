import type { Candidate } from '@sexton/guards';
import {
  budgetFor,
  durationMs,
  type ExpirySource,
  evaluateTime,
  type Finding,
  hold,
  type Instant,
  none,
  ownExpiryOf,
  plus,
  unanswered,
} from '@sexton/model';
import { dueSince, noticedAt } from './due.ts';

/** `when.expired`: the object has reached the rule's age or time, or the end of the life that it asks for. */
export function findExpired(subject: Candidate, { after, at }: ExpirySource): Finding | null {
  const { object, body, decider } = subject;
  if (at !== undefined) {
    const result = evaluateTime(at, body, object.redacted, budgetFor(decider));
    if (result.type !== 'value') return unanswered('time of expiry', result);
    // Programs write the year 1 or 1970 for a time that is not set.
    if (result.value !== null && result.value < '1971')
      return hold(
        'ttl-invalid',
        'Its time of expiry is before 1971, which may mean that none is set. Have the expression give null for that.',
      );
    return result.value === null
      ? none('not-expired', 'It has no time of expiry yet.')
      : findAt(subject, result.value, `It expired at ${result.value}.`);
  }
  const { createdAt } = object;
  if (createdAt === null) return hold('age-unknown', 'It has no readable creationTimestamp.');
  if (after !== undefined)
    return findAt(subject, plus(createdAt, durationMs(after)), `It is older than ${after}.`);

  const own = ownExpiryOf(body, createdAt);
  if (!own) return null;
  if (own.type === 'at') return findAt(subject, own.at, `It expired at ${own.at} (${own.mark}).`);
  return own.type === 'never'
    ? none('not-expired', `It never expires (${own.mark}).`)
    : hold('ttl-invalid', `Sexton cannot read ${own.mark}. Write ${own.expected}.`);
}

function findAt(subject: Candidate, expiresAt: Instant, fact: string): Finding {
  if (subject.time >= expiresAt) return dueSince(subject, noticedAt(subject, expiresAt), 'expired', fact);
  return { action: 'none', reason: 'not-expired', detail: `It expires at ${expiresAt}.`, wakeAt: expiresAt };
}
