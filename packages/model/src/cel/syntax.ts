import { parse } from '@bufbuild/cel';

export type Expression = ReturnType<typeof parse>['expr'];

const CALL = parse('f()').expr;

export function callOf(name: string, ...args: Expression[]): Expression {
  if (CALL.exprKind.case !== 'callExpr') throw new Error('"f()" is not a call.');
  return { ...CALL, exprKind: { case: 'callExpr', value: { ...CALL.exprKind.value, function: name, args } } };
}

export function integerOf(value: number): Expression {
  return parse(String(value)).expr;
}

/** Of a loop, only the parts that its author wrote. */
export function childrenOf({ exprKind: node }: Expression): Expression[] {
  const present = (...children: (Expression | undefined)[]): Expression[] =>
    children.filter((child) => child !== undefined);
  switch (node.case) {
    case 'selectExpr':
      return present(node.value.operand);
    case 'callExpr':
      return present(node.value.target, ...node.value.args);
    case 'listExpr':
      return node.value.elements;
    case 'structExpr':
      return node.value.entries.flatMap(({ keyKind, value }) =>
        present(keyKind.case === 'mapKey' ? keyKind.value : undefined, value),
      );
    case 'comprehensionExpr':
      return present(node.value.iterRange, node.value.loopStep);
    default:
      return [];
  }
}
