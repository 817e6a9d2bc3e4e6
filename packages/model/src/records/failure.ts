import { z } from 'zod';

/** None of these says anything about whether an object exists. */
export const failureReason = z.enum([
  /** No connection was made, so nothing was sent. */
  'unreachable',
  /** The request may have been sent, and no whole reply came. */
  'no-reply',
  'unauthorized',
  'forbidden',
  'throttled',
  /** Admission or validation refused the request. */
  'denied',
  /** The object would not be valid, as when an immutable field would change. */
  'invalid',
  /** The path is unknown: the kind, or this version of it, is not served. */
  'not-served',
  'server-error',
  'malformed',
  /** The object changed between every read and the attempt after it. */
  'contended',
]);
export type FailureReason = z.infer<typeof failureReason>;

export interface Failure {
  readonly type: 'failed';
  readonly reason: FailureReason;
  readonly message: string;
  readonly retryAfterMs?: number;
}

export function isFailure(reply: { readonly type: string }): reply is Failure {
  return reply.type === 'failed';
}

/** Whether the same request may well succeed in a moment. */
export function isTransient(reason: FailureReason): boolean {
  return ['throttled', 'no-reply', 'server-error', 'unreachable'].includes(reason);
}

export const recordedFailure = z.object({ reason: failureReason, message: z.string() });
export type RecordedFailure = z.infer<typeof recordedFailure>;
