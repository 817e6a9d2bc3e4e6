import { z } from 'zod';
import { identity } from '../objects/identity.ts';
import { instant } from '../time/instant.ts';
import { recordedFailure } from './failure.ts';

export const receiverName = z.enum(['webhook', 'slack']);
export type ReceiverName = z.infer<typeof receiverName>;

/** What a receiver is told. docs/reference/notifications.md describes each type. */
export const message = z.object({
  type: z.string(),
  summary: z.string(),
  rule: z.string().nullable(),
  count: z.int(),
  /** The first few. */
  objects: z.array(identity.extend({ expiresAt: instant.optional() })),
  /** What to do about it. */
  next: z.string().nullable(),
});
export type Message = z.infer<typeof message>;

/** How far one topic has been told. */
export const told = z.object({
  topic: z.string(),
  /** Whether its end is still to be told. */
  isOpen: z.boolean(),
  /** Nothing up to this position is news. For expiries, nor is anything up to this time. */
  upTo: z.int(),
  horizon: instant.nullable(),
});
export type Told = z.infer<typeof told>;

/** From here on each of the receivers is owed the message. With none, it only says where a topic begins. */
export const notificationEntry = told.extend({
  type: z.literal('notification'),
  receivers: z.array(receiverName),
  message: message.nullable(),
});

/** What came of one try. A message is `dropped` if Sexton starts without its receiver. */
export const deliveryEntry = z.object({
  type: z.literal('delivery'),
  notification: z.int(),
  receiver: receiverName,
  result: z.enum(['delivered', 'failed', 'dropped']),
  failure: recordedFailure.nullable(),
  retryAt: instant.nullable(),
});
