import {
  DECIDER_VERSION,
  type EntryOf,
  type Instant,
  totalCost,
  type Verdict,
  type WriteVerdict,
} from '@sexton/model';
import type { View } from '@sexton/state';
import { changedVerdicts, decide } from './cleanup/decide.ts';
import { changedWriteVerdicts, decideWrites } from './generate/decide-writes.ts';

export type Decision = EntryOf<'decision' | 'write-decision'>;

/** A verdict as the log keeps it: with all that replay needs to reach it again. */
export function toDecision(verdict: Verdict, basis: number, time: Instant): EntryOf<'decision'> {
  return Object.assign(
    { type: 'decision', decider: DECIDER_VERSION, executor: 'engine', basis, time } as const,
    verdict,
  );
}

export function toWriteDecision(
  verdict: WriteVerdict,
  basis: number,
  time: Instant,
): EntryOf<'write-decision'> {
  return { type: 'write-decision', decider: DECIDER_VERSION, basis, time, ...verdict };
}

/** All that the log has yet to say about an object: as one to delete, and as a trigger. */
export function decisionsDue(
  view: View,
  uid: string,
  basis: number,
  time: Instant,
  decider: number = DECIDER_VERSION,
): Decision[] {
  return [
    ...changedVerdicts(view, uid, decide(view, uid, time, decider)).map((verdict) =>
      toDecision(verdict, basis, time),
    ),
    ...changedWriteVerdicts(view, uid, decideWrites(view, uid, time, decider)).map((verdict) =>
      toWriteDecision(verdict, basis, time),
    ),
  ];
}

/** The decisions due for each object in turn, until their expressions have cost so much. The rest are left out. */
export function decisionsWithinCost(
  view: View,
  uids: readonly string[],
  basis: number,
  time: Instant,
  cost: number,
): Decision[][] {
  const limit = totalCost() + cost;
  const decided: Decision[][] = [];
  for (const uid of uids) {
    if (totalCost() >= limit) break;
    decided.push(decisionsDue(view, uid, basis, time));
  }
  return decided;
}
