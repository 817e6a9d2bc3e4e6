import type { EntryOf } from '../log/entries.ts';
import type { Instant } from '../time/instant.ts';
import { DECIDER_VERSION, type Verdict } from './verdict.ts';

/** A verdict as the log keeps it: with all that replay needs to reach it again. */
export function toDecision(verdict: Verdict, basis: number, time: Instant): EntryOf<'decision'> {
  return { type: 'decision', ...verdict, decider: DECIDER_VERSION, executor: 'engine', basis, time };
}
