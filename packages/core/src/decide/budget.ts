import { rowOf, ruleNamed, type View } from '../tables/view.ts';
import { durationMs } from '../time/duration.ts';
import { type Instant, plus } from '../time/instant.ts';

export interface Budget {
  readonly max: number;
  readonly spent: number;
  readonly windowStart: Instant;
  readonly windowEnd: Instant;
}

/** A rule's budget at a time, if it has one. A window opens with the first attempt after the last. */
export function currentBudget(view: View, rule: string, time: Instant): Budget | undefined {
  const limit = ruleNamed(view, rule)?.spec?.budget;
  if (!limit) return undefined;
  const perMs = durationMs(limit.per);
  const used = rowOf(view, 'budgets', rule);
  const { windowStart, spent } =
    used && time < plus(used.windowStart, perMs) ? used : { windowStart: time, spent: 0 };
  return { max: limit.max, spent, windowStart, windowEnd: plus(windowStart, perMs) };
}
