import {
  annotate,
  type CallEffect,
  contentFieldsOf,
  type Effect,
  elapsedMs,
  type JsonObject,
  keyOfAttempt,
  MARKS,
  type OpenedValues,
  type Operation,
  parseJson,
  pointerTo,
  replaceAt,
  SEND_WITHIN_MS,
} from '@sexton/model';
import type { Reply } from '../controller.ts';
import type { ClusterWriter } from '../ports/cluster-writer.ts';
import type { ControllerCode } from '../ports/controller-code.ts';
import type { Clock } from '../ports/runtime.ts';
import type { Admitted } from './admit.ts';
import { sendCall } from './send-call.ts';

/** Sends what the log says, and adds nothing but the attempt's key, the values that the log has sealed, and a source's content. */
export function send(
  writer: ClusterWriter,
  { clock, code = [] }: { readonly clock: Clock; readonly code?: readonly ControllerCode[] },
  { attempt, position, at, info }: Admitted,
  {
    opened = [],
    source,
  }: { readonly opened?: OpenedValues | undefined; readonly source?: JsonObject | undefined } = {},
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
        (parseJson(effect.patch) as unknown as Operation[]).map((each) => withContentOf(source, each)),
        withinMs,
        effect.subresource,
      );
    case 'create': {
      const manifest = parseJson(effect.manifest) as JsonObject;
      if (effect.sealed !== undefined) replaceAt(manifest, opened);
      for (const field of contentFieldsOf(source ?? {})) manifest[field] = source?.[field] ?? null;
      annotate(manifest, { [MARKS.creation]: keyOfAttempt(position, at) });
      return writer.create(info, effect.target, manifest, withinMs, effect.manager);
    }
  }
}

function withContentOf(source: JsonObject | undefined, operation: Operation): Operation {
  const field = contentFieldsOf(source ?? {}).find((each) => operation.path === pointerTo('', each));
  return field === undefined ? operation : { ...operation, value: source?.[field] ?? null };
}
