import { parse } from '@bufbuild/cel';
import { messageOf } from '../problem.ts';
import { clip } from '../text/clip.ts';
import { didYouMean } from '../text/suggest.ts';
import { environment } from './environment.ts';
import type { Expression } from './syntax.ts';

const TYPE_NAMES = [
  'bool',
  'bytes',
  'double',
  'int',
  'list',
  'map',
  'null_type',
  'string',
  'type',
  'uint',
  'strings',
];

/** Why a text cannot be an expression over this variable, or null if it can. */
export function checkExpression(source: string, variable = 'object'): string | null {
  try {
    return firstUnknownName(parse(source).expr, [variable, ...TYPE_NAMES]);
  } catch (error) {
    if (error instanceof RangeError) return 'This expression is nested too deeply.';
    return `Not valid CEL: ${clip(messageOf(error).replace(/^<input>:/, 'at '), 200)}`;
  }
}

/** The evaluator would find a misspelt name only at run time, once for each object. */
function firstUnknownName(expression: Expression | undefined, scope: readonly string[]): string | null {
  const within = (children: readonly (Expression | undefined)[], names = scope): string | null =>
    children.reduce<string | null>((found, child) => found ?? firstUnknownName(child, names), null);
  const node = expression?.exprKind;
  switch (node?.case) {
    case 'identExpr':
      if (scope.includes(node.value.name)) return null;
      return `Unknown name "${node.value.name}".${didYouMean(node.value.name, scope) || ` Start from "${scope[0]}".`}`;
    case 'selectExpr':
      return within([node.value.operand]);
    case 'callExpr': {
      const { function: name, target, args } = node.value;
      const isOperator = !/^[a-z]/i.test(name);
      const isKnown = isOperator || environment.funcs.find(name) || environment.funcs.find(`strings.${name}`);
      return isKnown ? within([target, ...args]) : `Unknown function "${name}".`;
    }
    case 'listExpr':
      return within(node.value.elements);
    case 'structExpr':
      return within(node.value.entries.map(({ value }) => value));
    case 'comprehensionExpr': {
      const { iterRange, iterVar, accuVar, loopStep } = node.value;
      return within([iterRange]) ?? within([loopStep], [...scope, iterVar, accuVar]);
    }
    default:
      return null;
  }
}
