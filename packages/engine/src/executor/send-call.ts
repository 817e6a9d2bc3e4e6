import {
  CALL_TIMEOUT_MS,
  type Call,
  clip,
  type Failure,
  type FailureReason,
  redactText,
} from '@sexton/model';
import type { Reply } from '../controller.ts';
import type { ControllerCode } from '../ports/controller-code.ts';
import type { Clock } from '../ports/runtime.ts';

/** Calls a resource's own code, and stops waiting for it when its time is up. */
export async function sendCall(
  controllers: readonly ControllerCode[],
  clock: Clock,
  { rule, call }: { readonly rule: string; readonly call: Call },
  sendWithinMs: number,
): Promise<Reply> {
  const { resource, method } = call;
  if (sendWithinMs <= 0) return failed('unreachable', 'The call was not made, as its process had stalled.');
  const code = controllers.find(({ name }) => name === rule);
  if (!code) return failed('not-served', `This worker was started without the controller ${rule}.`);
  const known = code.spec.controller?.resources.find(({ name }) => name === resource);
  if (!known || (method === 'update' && !known.canUpdate))
    return failed('not-served', `The controller ${rule} no longer has ${resource}.${method}. Put it back.`);

  const [timer, timedOut] = [new AbortController(), new AbortController()];
  const answer = await Promise.race([
    code.call(call, timedOut.signal),
    clock.sleep(CALL_TIMEOUT_MS, timer.signal),
  ]);
  timer.abort();
  if (!answer) {
    timedOut.abort();
    return failed('no-reply', `${resource}.${method} did not end within ${CALL_TIMEOUT_MS / 1000} s.`);
  }
  if (answer.type === 'threw')
    return failed('server-error', `${resource}.${method} failed: ${clip(redactText(answer.message))}`);
  if (method === 'remove') return { type: answer.result === 'absent' ? 'absent' : 'deleted' };
  return { type: 'called', result: answer.result };
}

function failed(reason: FailureReason, message: string): Failure {
  return { type: 'failed', reason, message };
}
