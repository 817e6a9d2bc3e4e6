import { failureReason, instant, outcomeResult, verb } from '@sexton/model';
import { z } from 'zod';

const position = z.int();
const text = z.string();

/** The latest attempt in one of an object's slots. */
export const attemptRow = z.object({
  uid: text,
  slot: text,
  position,
  decision: position.nullable(),
  /** The rule or the teardown that called for it, if either did. */
  rule: text.nullable(),
  teardown: position.nullable(),
  /** Its preconditions. A create has none. */
  targetUid: text.nullable(),
  resourceVersion: text.nullable(),
  process: text,
  at: instant,
  epoch: z.int(),
  /** How many attempts in a row have had the same aim. Many mean a fault, or a fight with another controller. */
  count: z.int(),
  /** Null while the attempt is open. */
  result: outcomeResult.nullable(),
  /** The last failure. It stays while its retry is open. */
  failure: failureReason.nullable(),
  message: text.nullable(),
  retryAt: instant.nullable(),
  /** For a deletion: the version for which some attempt has no recorded reply, while that may still have landed. */
  unansweredVersion: text.nullable(),
  // For generation:
  verb: verb.nullable(),
  aim: text.nullable(),
  change: text.nullable(),
  /** While the attempt is open. */
  manifest: text.nullable(),
  /** A version of the target that one of these attempts has replaced, or may have. */
  overtakenVersion: text.nullable(),
});
