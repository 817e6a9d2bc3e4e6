import { parse, unparse } from '@bufbuild/cel';
import { messageOf } from '../problem.ts';
import { clip } from '../text/clip.ts';
import type { Budget } from './budget.ts';
import { evaluate } from './evaluate.ts';
import { ExpressionFault, infer } from './infer.ts';
import { canBe, describeShape, KUBERNETES_OBJECT } from './shapes.ts';
import { childrenOf, type Expression } from './syntax.ts';

/** Each place that takes an expression: its variable, and what it must give. */
const USES = {
  condition: { variable: 'object', types: ['bool'], wanted: 'true or false' },
  link: { variable: 'object', types: ['string', 'null_type'], wanted: 'text or null' },
  time: {
    variable: 'object',
    types: ['google.protobuf.Timestamp', 'null_type'],
    wanted: 'a timestamp or null',
  },
  label: { variable: 'object', types: ['string'], wanted: 'text' },
  placeholder: {
    variable: 'trigger',
    types: ['string', 'bool', 'int', 'uint', 'double'],
    wanted: 'text, a number, true or false',
  },
  textPlaceholder: { variable: 'trigger', types: ['string'], wanted: 'text, as from string(…)' },
} as const;

export type ExpressionUse = keyof typeof USES;

/** Why a text can never serve as this kind of expression, or null if it can. */
export function checkExpression(source: string, use: ExpressionUse, budget: Budget): string | null {
  const { variable, types, wanted } = USES[use];
  try {
    const { expr } = parse(source);
    const shape = infer(expr, new Map([[variable, KUBERNETES_OBJECT]]));
    if (!canBe(shape, ...types)) return `This gives ${describeShape(shape)}, and must give ${wanted}.`;
    for (const part of constantParts(expr)) {
      const result = evaluate(unparse(part), {}, [], budget);
      // The parts of a whole rule can use up the budget, and then the rest are left to fail when they run.
      if (budget.spent > budget.limit) break;
      if (result.type === 'error') return `A part of this can only fail: ${result.message}.`;
    }
    return null;
  } catch (error) {
    if (error instanceof ExpressionFault) return error.message;
    if (error instanceof RangeError) return 'This expression is nested too deeply.';
    return `Not valid CEL: ${clip(messageOf(error).replace(/^<input>:/, 'at '), 200)}`;
  }
}

/** The calls that need no object, such as `duration('7d')`, and each fixed pattern, tried on itself. */
function* constantParts(expression: Expression): Generator<Expression> {
  const node = expression.exprKind;
  if (node.case === 'callExpr' && isConstant(expression)) return yield expression;
  const [pattern] = node.case === 'callExpr' && node.value.function === 'matches' ? node.value.args : [];
  if (node.case === 'callExpr' && pattern && isConstant(pattern))
    yield { ...expression, exprKind: { ...node, value: { ...node.value, target: pattern } } };
  for (const child of childrenOf(expression)) yield* constantParts(child);
}

function isConstant(expression: Expression): boolean {
  const isVariable = ['identExpr', 'comprehensionExpr'].includes(expression.exprKind.case ?? '');
  return !isVariable && childrenOf(expression).every(isConstant);
}

/** Whether an expression takes a value out of one of its variable's top-level maps, as `trigger.data.key` does. */
export function readsValueOf(field: string, source: string): boolean {
  const isTheMap = ({ exprKind: node }: Expression): boolean =>
    node.case === 'selectExpr' &&
    node.value.field === field &&
    node.value.operand?.exprKind.case === 'identExpr';
  const reads = (expression: Expression): boolean => {
    const [node, children] = [expression.exprKind, childrenOf(expression)];
    const isLookUp =
      node.case === 'selectExpr' || (node.case === 'callExpr' && node.value.function === '_[_]');
    return (isLookUp && children.slice(0, 1).some(isTheMap)) || children.some(reads);
  };
  return reads(parse(source).expr);
}
