import type { Clock } from '@sexton/engine';
import { type BackoffPolicy, backoffMs, type Failure, type FailureReason } from '@sexton/model';

const MAX_TRIES = 3;
const RETRY: BackoffPolicy = { firstMs: 400, capMs: 2000 };
/** A server that wants more than this is told no, and the failure is reported. */
const MAX_WAIT_MS = 5000;
const MAY_PASS: readonly FailureReason[] = ['throttled', 'no-reply', 'server-error', 'unreachable'];

/** Makes a read again if it fails for a moment, as the first list of a new CRD's kind can. */
export async function retryRead<Reply extends { readonly type: string }>(
  clock: Clock,
  read: () => Promise<Reply | Failure>,
  signal: AbortSignal,
): Promise<Reply | Failure> {
  for (let tries = 1; ; tries += 1) {
    const reply = await read();
    if (!isFailure(reply) || !MAY_PASS.includes(reply.reason) || tries === MAX_TRIES || signal.aborted)
      return reply;
    const waitMs = backoffMs(RETRY, tries, 0, reply.retryAfterMs);
    if (waitMs > MAX_WAIT_MS) return reply;
    await clock.sleep(waitMs, signal);
  }
}

function isFailure(reply: { readonly type: string }): reply is Failure {
  return reply.type === 'failed';
}
