import { CelScalar, type CelValue, celFunc, isCelList, isCelMap, parse } from '@bufbuild/cel';

export type Expression = ReturnType<typeof parse>['expr'];

/** Some tens of milliseconds. It is counted and not timed, so that a replay stops at the same step. */
export const MAX_COST = 200_000;
const CHARACTERS_PER_UNIT = 64;

/** No source can spell these, so no expression can call them. */
const [WEIGH, BUILT] = ['@weigh', '@built'];
/** These work on no operand as a whole, and so cost the same whatever its size. */
const LAZY_OPERATORS = ['_&&_', '_||_', '_?_:_', '_[_]', '@not_strictly_false', 'size'];

let spent = 0;
/** Maps that an expression made, which can hold one value many times over. The object's own cannot. */
const built = new WeakSet<object>();

export const METER_FUNCTIONS = [
  celFunc(WEIGH, [CelScalar.DYN], CelScalar.DYN, (value) => {
    charge(value);
    return value;
  }),
  celFunc(BUILT, [CelScalar.DYN], CelScalar.DYN, (value) => {
    if (isCelMap(value)) built.add(value);
    return value;
  }),
];

/** Runs a metered program. CEL can swallow an error, so the overrun is reported apart. */
export function withMeter<T>(run: () => T): { result: T; isOverBudget: boolean } {
  spent = 0;
  return { result: run(), isOverBudget: spent > MAX_COST };
}

/** Alters a syntax tree so that each turn of a loop, and each operand by its size, is charged for. */
export function meter(expression: Expression, accumulators: readonly string[] = []): Expression {
  const inner = (child: Expression): Expression => meter(child, accumulators);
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
        if (entry.keyKind.case === 'mapKey') entry.keyKind.value = inner(entry.keyKind.value);
      }
      return call(BUILT, expression);
    case 'callExpr': {
      const isLazy = LAZY_OPERATORS.includes(node.value.function);
      const operand = (child: Expression): Expression => {
        const name = child.exprKind.case === 'identExpr' ? child.exprKind.value.name : '';
        return isLazy || name === 'strings' || accumulators.includes(name)
          ? inner(child)
          : call(WEIGH, inner(child));
      };
      node.value.target &&= operand(node.value.target);
      node.value.args = node.value.args.map(operand);
      break;
    }
    case 'comprehensionExpr': {
      const loop = node.value;
      loop.iterRange &&= call(WEIGH, inner(loop.iterRange));
      loop.loopCondition &&= call(WEIGH, loop.loopCondition);
      loop.loopStep &&= meter(loop.loopStep, [...accumulators, loop.accuVar]);
    }
  }
  return expression;
}

function call(name: string, argument: Expression): Expression {
  const wrapper = parse('f()').expr;
  if (wrapper.exprKind.case === 'callExpr')
    Object.assign(wrapper.exprKind.value, { function: name, args: [argument] });
  return wrapper;
}

function charge(value: CelValue): void {
  spent += 1;
  if (typeof value === 'string' || value instanceof Uint8Array) spent += value.length / CHARACTERS_PER_UNIT;
  else if (isCelMap(value)) spent += value.size;
  if (spent > MAX_COST) throw new Error('over the limit on cost');
  if (isCelList(value)) for (const item of value) charge(item);
  else if (isCelMap(value) && built.has(value)) for (const item of value.values()) charge(item);
}
