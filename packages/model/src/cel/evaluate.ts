import { type CelValue, celError, isCelError, isCelUint, parse, plan } from '@bufbuild/cel';
import { isMessage } from '@bufbuild/protobuf';
import { isReflectMessage } from '@bufbuild/protobuf/reflect';
import { TimestampSchema, timestampMs } from '@bufbuild/protobuf/wkt';
import { memoized } from '../collections.ts';
import type { JsonObject } from '../json/json.ts';
import { clip } from '../text/clip.ts';
import { instantOf } from '../time/instant.ts';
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

const currentProgram = memoized((source) => compile(source, true), MAX_CACHED_PROGRAMS);
const firstProgram = memoized((source) => compile(source, false), MAX_CACHED_PROGRAMS);

/** Makes an `evaluate` for one type of result. `convert` gives undefined for a value of another type. */
function expecting<T>(message: string, convert: (value: CelValue) => T | undefined) {
  return (...args: Parameters<typeof evaluate>): Evaluation<T> => {
    const result = evaluate(...args);
    if (result.type !== 'value') return result;
    const value = convert(result.value);
    return value === undefined ? { type: 'error', message } : { type: 'value', value };
  };
}

export const evaluateCondition = expecting('it is neither true nor false', (value) =>
  typeof value === 'boolean' ? value : undefined,
);

export const evaluateText = expecting('it is neither text nor null', (value) =>
  typeof value === 'string' || value === null ? value : undefined,
);

export const evaluateTime = expecting('it is neither a timestamp nor null', (value) => {
  if (value === null) return null;
  const message = isReflectMessage(value) ? value.message : undefined;
  return isMessage(message, TimestampSchema) ? instantOf(Math.max(0, timestampMs(message))) : undefined;
});

/** For a placeholder. A list or a map would let a trigger add fields of its own choosing. */
export const evaluateScalar = expecting('it is not text, a number, true or false', (given) => {
  const value = isCelUint(given) ? given.value : given;
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : undefined;
  if (typeof value === 'number') return Number.isFinite(value) ? value : undefined;
  return typeof value === 'string' || typeof value === 'boolean' ? value : undefined;
});

/** If an expression looked at a redacted value, its answer means nothing. */
export function evaluate(
  source: string,
  object: JsonObject,
  redacted: readonly string[],
  budget: Budget,
): Evaluation<CelValue> {
  let pointer: string | undefined;
  const program = budget.coversWork ? currentProgram(source) : firstProgram(source);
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

function compile(source: string, coversWork: boolean): Program {
  return plan(coversWork ? environment : firstEnvironment, meter(parse(source).expr, coversWork)) as Program;
}
