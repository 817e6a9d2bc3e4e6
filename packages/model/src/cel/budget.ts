import { hasChange } from '../records/decider-version.ts';

/**
 * What expressions may cost on one object. A step is a fraction of a microsecond of work. Steps
 * are counted and not timed, so that a replay stops at the same one.
 */
export interface Budget {
  readonly limit: number;
  /** False for the first decider, which charged only for turns of loops and the sizes of operands. */
  readonly coversWork: boolean;
  spent: number;
}

export function budgetFor(decider: number): Budget {
  return hasChange(decider, 'cel-work')
    ? { limit: 1_000_000, coversWork: true, spent: 0 }
    : { limit: 200_000, coversWork: false, spent: 0 };
}

/** CEL hands its functions no context. Evaluation is synchronous, so one variable can stand for it. */
let current: Budget = { limit: 0, coversWork: false, spent: 0 };
let total = 0;

/** CEL can swallow the error that `spend` throws, so the caller must look at the budget afterwards. */
export function spendingFrom<T>(budget: Budget, run: () => T): T {
  current = budget;
  if (!budget.coversWork) budget.spent = 0;
  const before = budget.spent;
  try {
    return run();
  } finally {
    total += Math.max(0, Math.min(budget.spent, budget.limit) - before);
  }
}

/** What all expressions have cost this process. It tells the planner when to end a step, and no verdict depends on it. */
export function totalCost(): number {
  return total;
}

/** Counts other work towards that, such as a controller's code. */
export function addToTotalCost(steps: number): void {
  total += steps;
}

export function spend(steps: number): void {
  current.spent += steps;
  if (current.spent > current.limit) throw new Error('over the limit on cost');
}

export function spendOnWork(steps: number): void {
  if (current.coversWork) spend(steps);
}
