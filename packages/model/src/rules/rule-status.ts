import { z } from 'zod';

const condition = z.object({
  type: z.string(),
  status: z.enum(['True', 'False']),
  reason: z.string(),
  message: z.string(),
  observedGeneration: z.int(),
  lastTransitionTime: z.string(),
});
export type RuleCondition = z.infer<typeof condition>;

/** What Sexton writes back to a rule in the cluster. */
export const ruleStatus = z.object({
  observedGeneration: z.int().describe('The generation of the rule that this status is about.'),
  conditions: z
    .array(condition)
    .describe('Ready is true while the rule is in force. Tripped is true while it is over its budget.'),
  counts: z
    .object({
      pending: z.int(),
      dryRun: z.int(),
      held: z.int(),
      failing: z.int(),
      terminating: z.int(),
      deleted: z.int(),
      alreadyAbsent: z.int(),
    })
    .describe('Deletions in each state. "deleted" and "alreadyAbsent" count from the start of the log.'),
  generated: z
    .object({ inPlace: z.int(), pending: z.int(), dryRun: z.int(), held: z.int(), failing: z.int() })
    .optional()
    .describe('For a GenerateRule: how many of the objects that it wants are in each state.'),
});
export type RuleStatus = z.infer<typeof ruleStatus>;
