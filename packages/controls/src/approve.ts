import type { Appender } from '@sexton/engine';
import type { Person } from '@sexton/model';
import { rowOf, ruleNamed, standingHold } from '@sexton/state';
import { z } from 'zod';
import { MAX_APPROVED } from './propose.ts';
import { isWithinShown, radiusNow, shownRadius } from './shown-radius.ts';

const shownHold = z.object({ uid: z.string(), rule: z.string(), decision: z.int() });

/** The `items` and `resets` of a proposal. */
export const approvalRequest = z.object({
  items: z.array(shownHold.extend(shownRadius.shape)).max(MAX_APPROVED),
  resets: z.array(z.string()).max(1000),
});
export type ApprovalRequest = z.infer<typeof approvalRequest>;

export const approval = z.object({
  /** Of its record; null if there was nothing left to approve. */
  position: z.int().nullable(),
  approved: z.array(shownHold),
  /** Those that were decided again after they were shown, or would now take more with them. */
  skipped: z.array(shownHold),
  resets: z.array(z.string()),
});
export type Approval = z.infer<typeof approval>;

/** Approves those of the decisions shown that still stand, and nothing else. */
export function approve(log: Appender, storeId: string, request: ApprovalRequest, by: Person): Approval {
  const { view } = log;
  const [approved, skipped]: [Approval['approved'], Approval['skipped']] = [[], []];
  for (const { uid, rule, decision, ...shown } of request.items) {
    const hold = standingHold(view, { uid, rule, decision });
    const isAsShown = hold && isWithinShown(storeId, hold, radiusNow(view, hold, log.now), shown);
    (isAsShown ? approved : skipped).push({ uid, rule, decision });
  }
  // What is still due under a tripped rule has yet to be held. A reset now would let it slip through unseen.
  const resets = request.resets.filter(
    (name) => ruleNamed(view, name)?.trip && !rowOf(view, 'budgets', name)?.due,
  );
  const position =
    approved.length + resets.length > 0 ? log.add({ type: 'approval', by, holds: approved, resets }) : null;
  return { position, approved, skipped, resets };
}
