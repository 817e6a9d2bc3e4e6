import type { Appender } from '@sexton/engine';
import type { Person } from '@sexton/model';
import { approvableHold, rowOf, ruleNamed } from '@sexton/state';
import { z } from 'zod';
import { MAX_APPROVED } from './propose.ts';
import { isWithinProposed, proposedRadius, radiusNow } from './proposed-radius.ts';

const shownHold = z.object({ uid: z.string(), rule: z.string(), decision: z.int() });

/** The `items` and `resets` of a proposal. */
export const approvalRequest = z.object({
  items: z.array(shownHold.extend(proposedRadius.shape)).max(MAX_APPROVED),
  resets: z.array(z.string()).max(1000),
});
export type ApprovalRequest = z.infer<typeof approvalRequest>;

export const approval = z.object({
  /** The position of the approval's record, or null if there was nothing left to approve. */
  position: z.int().nullable(),
  approved: z.array(shownHold),
  /** Items that were decided again after the proposal, or whose blast radius has grown since. */
  skipped: z.array(shownHold),
  resets: z.array(z.string()),
});
export type Approval = z.infer<typeof approval>;

/** Approves the proposed decisions that are still current, and nothing else. */
export function approve(log: Appender, storeId: string, request: ApprovalRequest, by: Person): Approval {
  const { view } = log;
  const [approved, skipped]: [Approval['approved'], Approval['skipped']] = [[], []];
  for (const { uid, rule, decision, ...shown } of request.items) {
    const hold = approvableHold(view, { uid, rule, decision });
    const isAsProposed = hold && isWithinProposed(storeId, hold, radiusNow(view, hold, log.now), shown);
    (isAsProposed ? approved : skipped).push({ uid, rule, decision });
  }
  // A tripped rule may have due objects that are not held yet. A reset now would delete them with no review.
  const resets = request.resets.filter(
    (name) => ruleNamed(view, name)?.trip && !rowOf(view, 'budgets', name)?.due,
  );
  const position =
    approved.length + resets.length > 0 ? log.add({ type: 'approval', by, holds: approved, resets }) : null;
  return { position, approved, skipped, resets };
}
