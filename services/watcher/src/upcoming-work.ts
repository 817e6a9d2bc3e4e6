import type { Snapshot } from '@sexton/engine';
import { durationMs, type Instant, MAX_VIEW_AGE_MS, plus } from '@sexton/model';
import { isActive, isGenerating, WHOLE } from '@sexton/state';

/** This is longer than the longest gap between two polls, so that no work becomes due unnoticed. */
const HORIZON_MS = 20_000;

/** The work that is due soon, for which workers will need a current view. */
export interface UpcomingWork {
  /** The first deletion that is due, or soon will be. */
  readonly deletionAt: Instant | null;
  /** The same for a create or a patch. */
  readonly writeAt: Instant | null;
  /** Whether some rule's grace period is so short that its deletions come with no warning. */
  readonly deletesAtOnce: boolean;
  /** Whether any event can cause a create or a patch. */
  readonly writesAtOnce: boolean;
}

export const NO_WORK: UpcomingWork = {
  deletionAt: null,
  writeAt: null,
  deletesAtOnce: false,
  writesAtOnce: false,
};

export async function readUpcomingWork(snapshot: Snapshot, now: Instant): Promise<UpcomingWork> {
  const rules = await snapshot.evaluate((view) => view.rows('rules', WHOLE));
  const enforced = rules.filter(isActive).filter(({ spec }) => spec.mode === 'Enforce');
  const soon = { atMost: plus(now, HORIZON_MS) };
  const firstOwed = { where: { owedAt: soon }, orderBy: 'owedAt', limit: 1 } as const;
  const graceEnding = { wakeAt: soon, mode: 'Enforce', reason: 'grace' };
  const [deletion] = enforced.length > 0 ? await snapshot.select('deletions', firstOwed) : [];
  const firstEnding = { where: graceEnding, orderBy: 'wakeAt', limit: 1 } as const;
  const [verdict] = enforced.length > 0 ? await snapshot.select('verdicts', firstEnding) : [];
  // A finalizer is still removed after its rule has gone.
  const [write] = await snapshot.select('writes', firstOwed);
  return {
    deletionAt: [deletion?.owedAt, verdict?.wakeAt].flatMap((at) => at ?? []).sort()[0] ?? null,
    writeAt: write?.owedAt ?? null,
    deletesAtOnce: enforced.some(
      (rule) => !isGenerating(rule) && durationMs(rule.spec.grace) < MAX_VIEW_AGE_MS,
    ),
    writesAtOnce: enforced.some(isGenerating),
  };
}
