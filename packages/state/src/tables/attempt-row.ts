import { failureReason, instant, outcomeResult } from '@sexton/model';
import { z } from 'zod';

const position = z.int();
const text = z.string();
const failure = { failure: failureReason.nullable(), message: text.nullable() };

export const attemptRow = z.object({
  uid: text,
  position,
  decision: position,
  /** One of these two is null. */
  rule: text.nullable(),
  teardown: position.nullable(),
  resourceVersion: text,
  process: text,
  at: instant,
  epoch: z.int(),
  /** How many attempts there have been on this object. */
  count: z.int(),
  /** Null while the attempt is open. */
  result: outcomeResult.nullable(),
  ...failure,
  retryAt: instant.nullable(),
  /** The version for which some attempt has no recorded reply, while it may still have landed. */
  unansweredVersion: text.nullable(),
});
