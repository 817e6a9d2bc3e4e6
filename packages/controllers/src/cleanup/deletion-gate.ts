import { type ClosedGate, closedGate } from '@sexton/guards';
import type { Instant } from '@sexton/model';
import { controllerOf, ruleNamed, type View } from '@sexton/state';
import { staleForDeletion } from '../desired-state/inputs.ts';

/** The gates of every deletion, and that of what a controller no longer returns. */
export function closedDeletionGate(
  view: View,
  verdict: Parameters<typeof closedGate>[1],
  time: Instant,
  decider?: number,
): ClosedGate | null {
  const { rule, reason, link } = verdict;
  const restsOnCode = reason === 'not-generated' && controllerOf(ruleNamed(view, rule));
  return (
    closedGate(view, verdict, time, decider) ??
    (restsOnCode ? staleForDeletion(view, link?.trigger.uid ?? '', rule, time) : null)
  );
}
