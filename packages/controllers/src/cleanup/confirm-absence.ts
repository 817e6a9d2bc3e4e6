import { type Candidate, isWaived } from '@sexton/guards';
import {
  addressOf,
  describeTrigger,
  durationMs,
  type Evidence,
  type Finding,
  type Link,
  latest,
  plus,
} from '@sexton/model';
import { type Row, rowOf } from '@sexton/state';

export interface TriggerHistory {
  /** The trigger's last row, if the log saw it go. */
  readonly tombstone: Row<'objects'> | undefined;
  /** The last other object to have its name. A name that was in use a moment ago may soon be used again. */
  readonly successor: Row<'objects'> | undefined;
  readonly coverage: Row<'coverage'>;
  /** How a sentence about the trigger begins. */
  readonly its: string;
}

/**
 * The log shows no living trigger, but watches on different kinds run at different speeds. So
 * the grace period must pass, and then a live read must find nothing. A trigger that the log
 * never saw has no time of deletion, so one more read is needed to start the grace period.
 */
export function confirmAbsence(
  subject: Candidate,
  link: Link,
  { tombstone, successor, coverage, its }: TriggerHistory,
): Finding {
  const { view, time, rule, previous } = subject;
  const name = describeTrigger(link.trigger);
  const gonePositions = [tombstone, successor].flatMap((object) => object?.gonePosition ?? []);
  const latestRead = rowOf(view, 'reads', addressOf(link.trigger));
  // An earlier read may be from before the trigger was created.
  const read =
    latestRead && latestRead.basis >= Math.max(link.position, ...gonePositions) ? latestRead : undefined;
  const deletions = gonePositions.map((position): Evidence => ({ role: 'trigger', position }));
  const evidence: Evidence[] = read ? [...deletions, { role: 'read', position: read.position }] : deletions;

  const answer = read && answerOf(subject, link, read, coverage);
  if (answer === 'present')
    return { action: 'none', reason: 'trigger-alive', detail: `${its} exists.`, evidence };
  if (answer === 'replaced') {
    const detail = `${its} now has another uid, ${read?.foundUid}.`;
    return { action: 'hold', reason: 'trigger-replaced', detail, evidence };
  }
  const unconfirmed = (reason: 'trigger-unseen' | 'confirming'): Finding => {
    if (read?.result === 'failed') {
      const detail = `Sexton cannot confirm that ${name} is gone, and keeps trying: ${read.message}`;
      return { action: 'hold', reason: 'trigger-unreadable', detail, needsRead: true, evidence };
    }
    const detail = `${its} seems to be gone. Sexton confirms that before it deletes.`;
    return { action: 'wait', reason, detail, needsRead: true, evidence: deletions };
  };

  const earlierSince = previous?.link === link ? previous.since : null;
  const goneBy = tombstone?.goneAt ?? earlierSince ?? (read && answer === 'absent' ? read.at : null);
  if (goneBy === null) return unconfirmed('trigger-unseen');

  const since = latest(goneBy, successor?.goneAt, earlierSince, rule.at, link.at);
  const graceMs = durationMs(rule.spec.grace);
  const dueAt = plus(since, graceMs);
  const fact = `${its} is gone.`;
  if (graceMs > 0 && time < dueAt)
    return { action: 'wait', reason: 'grace', detail: fact, since, wakeAt: dueAt, evidence };
  const confirmed = read && answer === 'absent' && (graceMs === 0 || read.startedAt >= dueAt);
  if (!confirmed) return { ...unconfirmed('confirming'), since };
  return { action: 'delete', reason: 'trigger-gone', detail: fact, since, evidence };
}

/** What a read says about this trigger; undefined if it says nothing, or nothing new. */
function answerOf(
  subject: Candidate,
  link: Link,
  read: Row<'reads'>,
  coverage: Row<'coverage'>,
): 'absent' | 'present' | 'replaced' | undefined {
  const { uid } = link.trigger;
  if (read.result === 'failed') return undefined;
  const foundUid = read.result === 'listed' ? read.unseenUids.find((each) => each === uid) : read.foundUid;
  if (!foundUid) return 'absent';
  const isAnother = uid !== null && uid !== foundUid;
  if (isAnother && isWaived(subject, link, 'trigger-replaced')) return 'absent';
  // The read is out of date if the watch has since seen the object go, or has had a gap.
  const gonePosition = rowOf(subject.view, 'objects', foundUid)?.gonePosition;
  if (read.basis < Math.max(coverage.livePosition ?? 0, gonePosition ?? 0)) return undefined;
  return isAnother ? 'replaced' : 'present';
}
