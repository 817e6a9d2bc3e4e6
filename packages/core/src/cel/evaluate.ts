import { type CelValue, isCelError, isCelUint, parse, plan } from '@bufbuild/cel';
import type { JsonObject } from '../json/json.ts';
import { clip } from '../text/clip.ts';
import { environment } from './environment.ts';
import { MAX_COST, meter, withMeter } from './meter.ts';
import { type CelInput, toWatchedValue } from './watched-value.ts';

export type Unanswered =
  | { readonly type: 'error'; readonly message: string }
  | { readonly type: 'redacted'; readonly pointer: string };

export type Evaluation<T> = { readonly type: 'value'; readonly value: T } | Unanswered;

type Program = (bindings: Record<string, CelInput>) => unknown;

const MAX_CACHED_PROGRAMS = 1000;
const programs = new Map<string, Program>();

export function evaluateCondition(
  source: string,
  object: JsonObject,
  redacted: readonly string[],
): Evaluation<boolean> {
  const result = evaluate(source, object, redacted);
  if (result.type !== 'value') return result;
  if (typeof result.value === 'boolean') return { type: 'value', value: result.value };
  return { type: 'error', message: 'it is neither true nor false' };
}

export function evaluateText(
  source: string,
  object: JsonObject,
  redacted: readonly string[],
): Evaluation<string | null> {
  const result = evaluate(source, object, redacted);
  if (result.type !== 'value') return result;
  if (typeof result.value === 'string' || result.value === null)
    return { type: 'value', value: result.value };
  return { type: 'error', message: 'it is neither text nor null' };
}

/** For a placeholder. A list or a map would let a trigger add fields of its own choosing. */
export function evaluateScalar(
  source: string,
  trigger: JsonObject,
  redacted: readonly string[],
): Evaluation<string | number | boolean> {
  const result = evaluate(source, trigger, redacted);
  if (result.type !== 'value') return result;
  const given = isCelUint(result.value) ? result.value.value : result.value;
  const value = typeof given === 'bigint' && Number.isSafeInteger(Number(given)) ? Number(given) : given;
  if (
    typeof value === 'string' ||
    typeof value === 'boolean' ||
    (typeof value === 'number' && Number.isFinite(value))
  )
    return { type: 'value', value };
  return { type: 'error', message: 'it is not text, a number, true or false' };
}

/** If an expression looked at a redacted value, its answer means nothing. */
function evaluate(source: string, object: JsonObject, redacted: readonly string[]): Evaluation<CelValue> {
  let pointer: string | undefined;
  const watched = toWatchedValue(object, redacted, (read) => {
    pointer ??= read;
  });
  const { result, isOverBudget } = withMeter(() => programOf(source)({ object: watched, trigger: watched }));
  if (pointer !== undefined) return { type: 'redacted', pointer };
  if (isOverBudget) return { type: 'error', message: `it costs more than ${MAX_COST} steps on this object` };
  return isCelError(result)
    ? { type: 'error', message: clip(result.message, 200) }
    : { type: 'value', value: result as CelValue };
}

function programOf(source: string): Program {
  const known = programs.get(source);
  if (known) return known;
  if (programs.size >= MAX_CACHED_PROGRAMS) programs.clear();
  const program = plan(environment, meter(parse(source).expr)) as Program;
  programs.set(source, program);
  return program;
}
