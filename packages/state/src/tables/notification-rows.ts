import { instant, message, receiverName, told } from '@sexton/model';
import { z } from 'zod';

export const topicRow = told.extend({ at: instant });

/** A message that one receiver has yet to accept. */
export const outboxRow = z.object({
  position: z.int(),
  receiver: receiverName,
  at: instant,
  message,
  failures: z.int(),
  failure: z.string().nullable(),
  retryAt: instant.nullable(),
});
