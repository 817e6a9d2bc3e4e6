import type { Snapshot } from '@sexton/engine';
import { durationMs, type Instant, MAX_VIEW_AGE_MS, plus } from '@sexton/model';
import { isActive, isGenerating, WHOLE } from '@sexton/state';

/** Longer than a poll may rest, so that nothing falls due unannounced between two. */
const HORIZON_MS = 20_000;

/** When workers will need to know that the view is current. */
export interface Demand {
  /** The first deletion that is due, or soon will be. */
  readonly deletionAt: Instant | null;
  /** The same for a create or a patch. */
  readonly writeAt: Instant | null;
  /** A rule's grace period is too short to give notice of its deletions. */
  readonly deletesAtOnce: boolean;
  /** Any event can call for a create or a patch. */
  readonly writesAtOnce: boolean;
}

export const NO_DEMAND: Demand = {
  deletionAt: null,
  writeAt: null,
  deletesAtOnce: false,
  writesAtOnce: false,
};

export async function readDemand(snapshot: Snapshot, now: Instant): Promise<Demand> {
  const rules = await snapshot.evaluate((view) => view.rows('rules', WHOLE));
  const enforced = rules.filter(isActive).filter(({ spec }) => spec.mode === 'Enforce');
  const soon = { atMost: plus(now, HORIZON_MS) };
  const firstOwed = { where: { owedAt: soon }, orderBy: 'owedAt', limit: 1 } as const;
  const graceEnding = { wakeAt: soon, mode: 'Enforce', reason: 'grace' };
  const [deletion] = enforced.length > 0 ? await snapshot.select('deletions', firstOwed) : [];
  const [verdict] =
    enforced.length > 0
      ? await snapshot.select('verdicts', { where: graceEnding, orderBy: 'wakeAt', limit: 1 })
      : [];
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
