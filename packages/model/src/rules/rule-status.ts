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
  observedGeneration: z.int(),
  conditions: z.array(condition).describe('Ready: the rule is in force. Tripped: it is over its budget.'),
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
    .describe('Deletions in each state. The last two count from the start of the log.'),
  generated: z
    .object({ inPlace: z.int(), pending: z.int(), dryRun: z.int(), held: z.int(), failing: z.int() })
    .optional()
    .describe('For a GenerateRule: the downstreams that it wants, in each state.'),
});
export type RuleStatus = z.infer<typeof ruleStatus>;
