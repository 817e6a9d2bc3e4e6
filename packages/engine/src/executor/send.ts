import {
  annotate,
  type CallEffect,
  type Effect,
  elapsedMs,
  type JsonObject,
  keyOfAttempt,
  MARKS,
  type OpenedValues,
  parseJson,
  replaceAt,
  SEND_WITHIN_MS,
} from '@sexton/model';
import type { Reply } from '../controller.ts';
import type { ClusterWriter } from '../ports/cluster-writer.ts';
import type { ControllerCode } from '../ports/controller-code.ts';
import type { Clock } from '../ports/runtime.ts';
import type { Admitted } from './admit.ts';
import { sendCall } from './send-call.ts';

/** Sends what the log says, and adds nothing but the attempt's key and the values that the log has sealed. */
export function send(
  writer: ClusterWriter,
  { clock, code = [] }: { readonly clock: Clock; readonly code?: readonly ControllerCode[] },
  { attempt, position, at, info }: Admitted,
  opened: OpenedValues = [],
): Promise<Reply> {
  // A process that stalled after its commit must not send late, so it gets only what is left of the deadline.
  const withinMs = SEND_WITHIN_MS - elapsedMs(at, clock.now());
  if (attempt.effect === 'call') return sendCall(code, clock, attempt, withinMs);
  const effect: Exclude<Effect, CallEffect> = attempt;
  switch (effect.effect) {
    case 'delete':
      return writer.delete(info, effect.target, effect.propagation, withinMs);
    case 'patch':
      return writer.patch(
        info,
        effect.target,
        parseJson(effect.patch) as never,
        withinMs,
        effect.subresource,
      );
    case 'create': {
      const manifest = parseJson(effect.manifest) as JsonObject;
      if (effect.sealed !== undefined) replaceAt(manifest, opened);
      annotate(manifest, { [MARKS.creation]: keyOfAttempt(position, at) });
      return writer.create(info, effect.target, manifest, withinMs, effect.manager);
    }
  }
}
