import {
  type CelList,
  CelScalar,
  type CelValue,
  celFunc,
  celList,
  isCelList,
  isCelMap,
  listType,
} from '@bufbuild/cel';
import { spend } from './budget.ts';
import { callOf, childrenOf, type Expression, integerOf } from './syntax.ts';

const CHARACTERS_PER_STEP = 64;
/** A node of the syntax tree can end in an error, which is the slowest thing that it can do. */
const STEPS_PER_NODE = 3;

/** No source can spell these, so no expression can call them. */
const [WEIGH, BUILT, TURN, APPEND] = ['@weigh', '@built', '@turn', '@append'];
/** These never go through a whole operand, so its size is not charged. */
const LAZY_OPERATORS = ['_&&_', '_||_', '_?_:_', '_[_]', '@not_strictly_false', 'size'];

/** Maps that an expression made, which can hold one value many times over. The object's own cannot. */
const built = new WeakSet<object>();
/** The items behind each list that `map` or `filter` is making. */
const growing = new WeakMap<CelList, CelValue[]>();

const { DYN, INT } = CelScalar;
const LIST = listType(DYN);

export const METER_FUNCTIONS = [
  celFunc(WEIGH, [DYN], DYN, (value) => {
    weigh(value);
    return value;
  }),
  celFunc(BUILT, [DYN], DYN, (value) => {
    if (isCelMap(value)) built.add(value);
    return value;
  }),
  celFunc(TURN, [INT, DYN], DYN, (steps, goesOn) => {
    spend(Number(steps));
    return goesOn;
  }),
  // The library's `+` would nest a list for each turn, and reading the result would take quadratic time.
  celFunc(APPEND, [LIST, LIST], LIST, (list, more) => {
    const items = growing.get(list) ?? [...list];
    items.push(...more);
    const longer = celList(items);
    growing.set(longer, items);
    return longer;
  }),
];

/** Alters a syntax tree so that each turn of a loop, and each operand by its size, is charged for. */
export function meter(
  expression: Expression,
  coversWork: boolean,
  accumulators: readonly string[] = [],
): Expression {
  const inner = (child: Expression): Expression => meter(child, coversWork, accumulators);
  const weighed = (child: Expression): Expression => callOf(WEIGH, inner(child));
  const asKey = (child: Expression): Expression =>
    coversWork && child.exprKind.case !== 'constExpr' ? weighed(child) : inner(child);
  const node = expression.exprKind;
  switch (node.case) {
    case 'selectExpr':
      node.value.operand &&= inner(node.value.operand);
      break;
    case 'listExpr':
      node.value.elements = node.value.elements.map(inner);
      break;
    case 'structExpr':
      for (const entry of node.value.entries) {
        entry.value &&= inner(entry.value);
        if (entry.keyKind.case === 'mapKey') entry.keyKind.value = asKey(entry.keyKind.value);
      }
      return callOf(BUILT, expression);
    case 'callExpr': {
      const call = node.value;
      const isAccumulator = (child: Expression | undefined): boolean => accumulators.includes(nameOf(child));
      const operand = (child: Expression, place?: number): Expression => {
        if (call.function === '_[_]' && place === 1) return asKey(child);
        const isFree =
          LAZY_OPERATORS.includes(call.function) || nameOf(child) === 'strings' || isAccumulator(child);
        return isFree ? inner(child) : weighed(child);
      };
      const [first, second] = call.args;
      if (coversWork && isAccumulator(first) && second?.exprKind.case === 'listExpr') call.function = APPEND;
      call.target &&= operand(call.target);
      call.args = call.args.map(operand);
      break;
    }
    case 'comprehensionExpr': {
      const loop = node.value;
      const stepsPerTurn = integerOf(STEPS_PER_NODE * nodesIn(loop.loopStep));
      loop.iterRange &&= weighed(loop.iterRange);
      loop.loopCondition &&= coversWork
        ? callOf(TURN, stepsPerTurn, loop.loopCondition)
        : callOf(WEIGH, loop.loopCondition);
      loop.loopStep &&= meter(loop.loopStep, coversWork, [...accumulators, loop.accuVar]);
    }
  }
  return expression;
}

function nameOf(expression: Expression | undefined): string {
  return expression?.exprKind.case === 'identExpr' ? expression.exprKind.value.name : '';
}

function nodesIn(expression: Expression | undefined): number {
  return expression ? childrenOf(expression).reduce((sum, child) => sum + nodesIn(child), 1) : 0;
}

function weigh(value: CelValue): void {
  if (typeof value === 'string' || value instanceof Uint8Array) spend(1 + value.length / CHARACTERS_PER_STEP);
  else spend(1 + (isCelMap(value) ? value.size : 0));
  if (isCelList(value)) for (const item of value) weigh(item);
  else if (isCelMap(value) && built.has(value)) for (const item of value.values()) weigh(item);
}
