import {
  type CelFunc,
  CelScalar,
  type CelValue,
  celEnv,
  celFunc,
  celList,
  celMethod,
  isCelError,
  listType,
} from '@bufbuild/cel';
import { strings } from '@bufbuild/cel/ext';
import { spend } from './budget.ts';
import { costOf } from './function-costs.ts';
import { METER_FUNCTIONS } from './meter.ts';
import { matches } from './regexp.ts';

export const MAX_EXPRESSION_LENGTH = 4096;

const { BOOL, DYN, INT, STRING } = CelScalar;
const LIST = listType(DYN);

/** These replace the library's own, whose cost is quadratic or cannot be measured. */
const OWN_FUNCTIONS = [
  celFunc('_+_', [LIST, LIST], LIST, (left, right) => celList([...left, ...right])),
  celMethod('matches', STRING, [STRING], BOOL, function (pattern) {
    return matches(this, pattern);
  }),
  celMethod('replace', STRING, [STRING, STRING], STRING, function (part, substitute) {
    return replace(this, part, substitute, -1n);
  }),
  celMethod('replace', STRING, [STRING, STRING, INT], STRING, function (part, substitute, times) {
    return replace(this, part, substitute, times);
  }),
];

/** The functions as the first decider had them. */
export const firstEnvironment = celEnv({ funcs: [...strings, ...METER_FUNCTIONS] });

export const environment = celEnv({
  funcs: [...[...celEnv({ funcs: [...strings, ...OWN_FUNCTIONS] }).funcs].map(charged), ...METER_FUNCTIONS],
});

/** The same function, paid for before it runs. */
function charged(func: CelFunc): CelFunc {
  const cost = costOf(func.name);
  function run(this: CelValue | undefined, ...args: CelValue[]): CelValue {
    spend(this === undefined ? cost(...args) : cost(this, ...args));
    const result = func.call(0, this, args);
    if (isCelError(result)) throw result;
    return result ?? null;
  }
  return func.target
    ? celMethod(func.name, func.target, func.arguments, func.result, run)
    : celFunc(func.name, func.arguments, func.result, run);
}

/** As CEL defines it: a negative count means all, and an empty part is found before and after each character. */
function replace(text: string, part: string, substitute: string, times: bigint): string {
  const pieces = part === '' ? ['', ...text, ''] : text.split(part);
  const count = times < 0n ? pieces.length - 1 : Math.min(pieces.length - 1, Number(times));
  spend((count * substitute.length) / 16);
  return [pieces.slice(0, count + 1).join(substitute), ...pieces.slice(count + 1)].join(part);
}
