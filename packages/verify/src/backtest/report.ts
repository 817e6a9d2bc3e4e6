import { blastRadius, type TextFile } from '@sexton/model';
import { deletionItem, gap, unseen } from '@sexton/queries';
import { z } from 'zod';

const text = z.string();

export interface BacktestQuery {
  readonly files: readonly TextFile[];
  /** When the rules take effect: a time, or a duration before now. Without it, at the start of the log. */
  readonly since?: string | undefined;
}

/** Its `position` is the last record that the log had by then. */
export const backtestItem = deletionItem.extend({
  blastRadius: blastRadius.nullable(),
  /** How many objects still referred to it then. */
  referrerCount: z.int(),
  /** What really became of it. The state is `alive` for one that nothing has deleted. */
  actual: z.object({ state: text, rule: text.nullable(), at: text.nullable() }),
  /** The versions that the log shows of it, and of what would have gone with it, after it would have been deleted. */
  changesAfter: z.object({ count: z.int(), lastAt: text.nullable() }),
});
export type BacktestItem = z.infer<typeof backtestItem>;

export const backtestReport = z.object({
  from: text,
  to: text,
  rules: z.array(text),
  /** What they would have deleted, in order. */
  items: z.array(backtestItem),
  /** What they would have been holding back when it went, or at the end. */
  held: z.array(backtestItem),
  /** What would have been in its grace period, or otherwise about to go, at the end. */
  pending: z.array(backtestItem),
  /** What Sexton did delete, under rules of these names or among the objects that these judge, and these would not have. */
  spared: z.array(deletionItem),
  /** Where the log cannot say what the rules would have seen. */
  gaps: z.array(gap),
  unseen,
});
export type BacktestReport = z.infer<typeof backtestReport>;
