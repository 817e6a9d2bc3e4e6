import { addressOf, describeObject } from '../objects/identity.ts';
import type { Row } from '../tables/tables.ts';
import { rowOf } from '../tables/view.ts';
import { durationMs } from '../time/duration.ts';
import { latest, plus } from '../time/instant.ts';
import type { Case } from './case.ts';
import type { Evidence, Finding, Link } from './verdict.ts';

export interface Tombstones {
  /** The trigger's own, if the log saw it go. */
  readonly tombstone: Row<'objects'> | undefined;
  /** That of the last other object to have its name. A name that was just in use may be again. */
  readonly successor: Row<'objects'> | undefined;
}

/**
 * The log shows no living trigger, but watches on different kinds run at different speeds. So
 * the grace period must pass, and then a live read must find nothing. A trigger that the log
 * never saw has no time of death, and takes one more read to start the grace period.
 */
export function confirmAbsence(
  { view, time, rule, standing }: Case,
  link: Link,
  { tombstone, successor }: Tombstones,
  coverage: Row<'coverage'>,
): Finding {
  const name = describeObject(link.trigger);
  const ends = [tombstone, successor].flatMap((object) => object?.gonePosition ?? []);
  const latestRead = rowOf(view, 'reads', addressOf(link.trigger));
  // An earlier read may be from before the trigger was created.
  const read = latestRead && latestRead.basis >= Math.max(link.position, ...ends) ? latestRead : undefined;
  const death = ends.map((position): Evidence => ({ role: 'trigger', position }));
  const evidence: Evidence[] = read ? [...death, { role: 'read', position: read.position }] : death;

  if (
    read?.result === 'present' &&
    isStillNews(read, coverage, rowOf(view, 'objects', read.foundUid ?? ''))
  ) {
    return { ...findPresent(name, read, link), evidence };
  }
  const unconfirmed = (reason: 'trigger-unseen' | 'confirming'): Finding =>
    read?.result === 'failed'
      ? {
          action: 'hold',
          reason: 'trigger-unreadable',
          detail: `Sexton cannot confirm that ${name} is gone, and keeps trying: ${read.message}`,
          needsRead: true,
          evidence,
        }
      : {
          action: 'wait',
          reason,
          detail: `Sexton is confirming that ${name} is gone.`,
          needsRead: true,
          evidence: death,
        };

  const carried = standing?.link === link ? standing.since : null;
  const goneBy = tombstone?.goneAt ?? carried ?? (read?.result === 'absent' ? read.at : null);
  if (goneBy === null) return unconfirmed('trigger-unseen');

  const since = latest(goneBy, successor?.goneAt, carried, rule.at, link.at);
  const graceMs = durationMs(rule.spec.grace);
  const dueAt = plus(since, graceMs);
  const fact = `Its trigger, ${name}, is gone.`;
  if (graceMs > 0 && time < dueAt) {
    const detail = `${fact} The grace period ends at ${dueAt}.`;
    return { action: 'wait', reason: 'grace', detail, since, wakeAt: dueAt, evidence };
  }
  const confirmed = read?.result === 'absent' && (graceMs === 0 || read.startedAt >= dueAt);
  if (!confirmed) return { ...unconfirmed('confirming'), since };
  return { action: 'delete', reason: 'trigger-gone', detail: fact, since, evidence };
}

/** What a read found can have gone since: in sight of the watch, or in a gap that it has crossed. */
function isStillNews(
  read: Row<'reads'>,
  coverage: Row<'coverage'>,
  found: Row<'objects'> | undefined,
): boolean {
  return read.basis >= Math.max(coverage.livePosition ?? 0, found?.gonePosition ?? 0);
}

function findPresent(name: string, read: Row<'reads'>, { trigger }: Link): Finding {
  if (trigger.uid === null || trigger.uid === read.foundUid) {
    return { action: 'none', reason: 'trigger-alive', detail: `Its trigger, ${name}, exists.` };
  }
  const detail = `Its trigger, ${name}, now has another uid, ${read.foundUid}.`;
  return { action: 'hold', reason: 'trigger-replaced', detail };
}
