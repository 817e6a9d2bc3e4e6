import { type CelValue, celError, isCelError, isCelUint, parse, plan } from '@bufbuild/cel';
import type { JsonObject } from '../json/json.ts';
import { clip } from '../text/clip.ts';
import { type Budget, spendingFrom, spendOnWork } from './budget.ts';
import { environment, firstEnvironment } from './environment.ts';
import { meter } from './meter.ts';
import { forgetPatterns } from './regexp.ts';
import { type CelInput, toWatchedValue } from './watched-value.ts';

export type Unanswered =
  | { readonly type: 'error'; readonly message: string }
  | { readonly type: 'redacted'; readonly pointer: string };

export type Evaluation<T> = { readonly type: 'value'; readonly value: T } | Unanswered;

type Program = (bindings: Record<string, CelInput>) => unknown;

/** What an expression costs before it does anything, so that a template cannot hold them without end. */
const [STEPS_TO_START, STEPS_PER_CHARACTER] = [100, 5];
const MAX_CACHED_PROGRAMS = 1000;
const programs = new Map<string, Program>();

export function evaluateCondition(
  source: string,
  object: JsonObject,
  redacted: readonly string[],
  budget: Budget,
): Evaluation<boolean> {
  const result = evaluate(source, object, redacted, budget);
  if (result.type !== 'value') return result;
  if (typeof result.value === 'boolean') return { type: 'value', value: result.value };
  return { type: 'error', message: 'it is neither true nor false' };
}

export function evaluateText(
  source: string,
  object: JsonObject,
  redacted: readonly string[],
  budget: Budget,
): Evaluation<string | null> {
  const result = evaluate(source, object, redacted, budget);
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
  budget: Budget,
): Evaluation<string | number | boolean> {
  const result = evaluate(source, trigger, redacted, budget);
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
export function evaluate(
  source: string,
  object: JsonObject,
  redacted: readonly string[],
  budget: Budget,
): Evaluation<CelValue> {
  let pointer: string | undefined;
  const program = programOf(source, budget.coversWork);
  const result = run(budget, () => {
    spendOnWork(STEPS_TO_START + source.length * STEPS_PER_CHARACTER);
    const watched = toWatchedValue(object, redacted, (read) => {
      pointer ??= read;
    });
    return program({ object: watched, trigger: watched });
  });
  if (pointer !== undefined) return { type: 'redacted', pointer };
  if (budget.spent > budget.limit)
    return { type: 'error', message: `it costs more than ${budget.limit} steps on this object` };
  return isCelError(result)
    ? { type: 'error', message: clip(result.message, 200) }
    : { type: 'value', value: result as CelValue };
}

/** Errors are values in CEL, and a loop can make one at each turn. Most of an error's cost is its stack trace. */
function run(budget: Budget, program: () => unknown): unknown {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return spendingFrom(budget, program);
  } catch (error) {
    return celError(error);
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
    forgetPatterns();
  }
}

function programOf(source: string, coversWork: boolean): Program {
  const key = `${coversWork} ${source}`;
  const known = programs.get(key);
  if (known) return known;
  if (programs.size >= MAX_CACHED_PROGRAMS) programs.clear();
  const metered = meter(parse(source).expr, coversWork);
  const program = plan(coversWork ? environment : firstEnvironment, metered) as Program;
  programs.set(key, program);
  return program;
}
