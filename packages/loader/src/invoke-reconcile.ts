import { createContext, Script } from 'node:vm';
import type { ControllerCode, Invocation, ReconcileFailure } from '@sexton/engine';
import { addToTotalCost, type ReconcileReason } from '@sexton/model';
import { describeThrown } from './describe-thrown.ts';
import { withoutImpurities } from './purity.ts';

const TIME_LIMIT_MS = 1000;
/** About as many steps of CEL take as long. */
const COST_PER_MS = 5000;

const LOST_IN_JSON = /(Function|Promise|Map|Set|Generator|Iterator|Iterator Helper|Error|RegExp|Symbol)$/;

type Reconcile = (...given: readonly unknown[]) => unknown;

/** Only a script can be stopped in the middle of a loop, so the code is called from one. */
const CALL = new Script('call()');
let caller: { call?: () => Invocation } | undefined;

/** Runs `reconcile` twice. That finds what no list of functions could, such as a counter in a variable. */
export function invokeReconcile(
  reconcile: Reconcile,
  makeArguments: Parameters<ControllerCode['reconcile']>[0],
): Invocation {
  const startedAtMs = performance.now();
  const first = invokeOnce(reconcile, makeArguments());
  const second = first.type === 'failed' ? first : invokeOnce(reconcile, makeArguments());
  addToTotalCost((performance.now() - startedAtMs) * COST_PER_MS);
  if (first.type === 'failed' || second.type === 'failed' || first.json === second.json) return second;
  return failed(
    'impure',
    'reconcile is not pure. It gave two answers to one question, so it reads chance, as node:crypto gives it, or keeps something between runs.',
  );
}

function invokeOnce(reconcile: Reconcile, given: readonly unknown[]): Invocation {
  let impurity: string | undefined;
  const call = (): Invocation => {
    try {
      return toInvocation(reconcile(...given));
    } catch (error) {
      return failed('threw', `reconcile threw: ${describeThrown(error)}`);
    }
  };
  caller = Object.assign(caller ?? createContext(), { call });
  const invocation = withoutImpurities(callInTime, (sentence) => {
    impurity ??= sentence;
  });
  return impurity ? failed('impure', `reconcile is not pure. ${impurity}`) : invocation;
}

function callInTime(): Invocation {
  try {
    return CALL.runInContext(caller ?? {}, { timeout: TIME_LIMIT_MS });
  } catch {
    return failed('timed-out', `reconcile did not end within ${TIME_LIMIT_MS / 1000} s.`);
  }
}

function toInvocation(returned: unknown): Invocation {
  if (returned instanceof Promise) {
    returned.catch(() => {});
    return failed(
      'invalid',
      'reconcile returned a promise, and must be synchronous. Whatever has to wait belongs in a resource.',
    );
  }
  // A `return` that was forgotten must not read as "nothing should exist".
  if (returned === undefined || returned === null)
    return failed('invalid', `reconcile returned ${returned}. To say that nothing should exist, return {}.`);
  try {
    return { type: 'returned', json: JSON.stringify(returned, refuseLoss) ?? 'null' };
  } catch (error) {
    return failed('invalid', `What reconcile returned is not JSON. ${String(error).split('\n')[0]}`);
  }
}

/** JSON has no form for these. They would read as empty or left out, and what they stand for would be removed. */
function refuseLoss(key: string, value: unknown): unknown {
  if (value instanceof Promise) value.catch(() => {});
  const type = Object.prototype.toString.call(value).slice('[object '.length, -1);
  if (!LOST_IN_JSON.test(type)) return value;
  const advice = typeof value === 'function' ? 'Call it.' : 'Give plain objects and arrays.';
  throw `${key === '' ? 'It' : `"${key}"`} is of the type ${type}. ${advice}`;
}

function failed(reason: ReconcileReason, detail: string): ReconcileFailure {
  return { type: 'failed', reason, detail };
}
