import type { CelFunc, CelType } from '@bufbuild/cel';
import { didYouMean } from '../text/suggest.ts';
import { environment } from './environment.ts';
import { ANYTHING, canBe, describeShape, either, type Shape, typed } from './shapes.ts';
import { childrenOf, type Expression } from './syntax.ts';

/** Something that is wrong with an expression whatever the object. */
export class ExpressionFault extends Error {}

type Scope = ReadonlyMap<string, Shape>;
type Node<Case> = Extract<Expression['exprKind'], { case: Case }>['value'];

const TYPE_NAMES = 'bool bytes double int list map null_type string type uint'.split(' ');
const CONSTANTS: Readonly<Record<string, string>> = {
  boolValue: 'bool',
  bytesValue: 'bytes',
  doubleValue: 'double',
  int64Value: 'int',
  uint64Value: 'uint',
  nullValue: 'null_type',
  stringValue: 'string',
};
const NUMBERS = ['int', 'uint', 'double'];
const BOOLEAN = typed('bool');

/**
 * The shape of an expression's value. The evaluator would find a misspelt name or a wrong type only at
 * run time, once for each object. What cannot be known yet, such as the type of a field of `spec`, passes.
 */
export function infer(expression: Expression | undefined, scope: Scope): Shape {
  const node = expression?.exprKind;
  switch (node?.case) {
    case 'constExpr':
      return typed(CONSTANTS[node.value.constantKind.case ?? ''] ?? 'dyn');
    case 'identExpr':
      return variable(node.value.name, scope);
    case 'selectExpr': {
      const value = fieldOf(infer(node.value.operand, scope), node.value.field);
      return node.value.testOnly ? BOOLEAN : value;
    }
    case 'callExpr':
      return call(node.value, scope);
    case 'listExpr':
      return { types: ['list'], items: either(node.value.elements.map((each) => infer(each, scope))) };
    case 'structExpr':
      for (const child of expression ? childrenOf(expression) : []) infer(child, scope);
      // What it costs to build and unpack these is hidden from the meter.
      if (/\b(Any|Struct|ListValue|Value)$/.test(node.value.messageName))
        throw new ExpressionFault(`Write a plain list or map in place of ${node.value.messageName}.`);
      return node.value.messageName === '' ? typed('map') : ANYTHING;
    case 'comprehensionExpr':
      return loop(node.value, scope);
    default:
      return ANYTHING;
  }
}

function variable(name: string, scope: Scope): Shape {
  const shape = scope.get(name) ?? (TYPE_NAMES.includes(name) ? typed('type') : undefined);
  if (shape) return shape;
  const names = [...scope.keys()].filter((each) => !each.startsWith('@'));
  const hint = didYouMean(name, [...names, ...TYPE_NAMES]) || ` Start from "${names[0]}".`;
  throw new ExpressionFault(`Unknown name "${name}".${hint}`);
}

function fieldOf(shape: Shape, name: string): Shape {
  if (!canBe(shape, 'map', 'google.protobuf.Timestamp', 'google.protobuf.Duration'))
    throw new ExpressionFault(`It looks for the field "${name}" in ${describeShape(shape)}.`);
  const { fields, items } = shape;
  if (!fields) return items ?? ANYTHING;
  const known = Object.hasOwn(fields, name) ? fields[name] : items;
  if (known) return known;
  throw new ExpressionFault(`Unknown field "${name}".${didYouMean(name, Object.keys(fields))}`);
}

function call({ function: called, target, args }: Node<'callExpr'>, scope: Scope): Shape {
  const isOfStrings = target?.exprKind.case === 'identExpr' && target.exprKind.value.name === 'strings';
  const name = isOfStrings ? `strings.${called}` : called;
  const receiver = target && !isOfStrings ? infer(target, scope) : undefined;
  const operands = args.map((each) => infer(each, scope));
  const [first = ANYTHING, second = ANYTHING] = operands;
  switch (name) {
    case '_&&_':
    case '_||_':
      for (const operand of operands) expectBoolean(operand);
      return BOOLEAN;
    case '_?_:_':
      expectBoolean(first);
      return either(operands.slice(1));
    case '_[_]':
      return itemOf(first, args[1]);
    case '_==_':
    case '_!=_':
      expectComparable(first, second);
      return BOOLEAN;
    default:
      return resultOf(name, receiver, operands);
  }
}

function itemOf(container: Shape, key: Expression | undefined): Shape {
  if (!canBe(container, 'list', 'map'))
    throw new ExpressionFault(`It looks for an item in ${describeShape(container)}.`);
  const constant = key?.exprKind.case === 'constExpr' ? key.exprKind.value.constantKind : undefined;
  if (constant?.case === 'stringValue') return fieldOf(container, constant.value);
  return container.fields ? ANYTHING : (container.items ?? ANYTHING);
}

function resultOf(name: string, receiver: Shape | undefined, operands: readonly Shape[]): Shape {
  const overloads: CelFunc[] = [...(environment.funcs.find(name) ?? [])];
  if (overloads.length === 0) throw new ExpressionFault(`Unknown function "${name}".`);
  const takes = (type: CelType | undefined, shape: Shape | undefined): boolean =>
    type && shape ? type.name === 'dyn' || canBe(shape, type.name) : !type && !shape;
  const fitting = overloads.filter(
    ({ target, arguments: types }) =>
      takes(target, receiver) &&
      types.length === operands.length &&
      types.every((type, place) => takes(type, operands[place])),
  );
  if (fitting.length > 0) return either(fitting.map(({ result }) => typed(result.name)));
  const given = operands.map(describeShape).join(' and ') || 'nothing';
  const on = receiver ? `, on ${describeShape(receiver)}` : '';
  throw new ExpressionFault(`"${name.replace(/^[_@]|_$/g, '')}" cannot take ${given}${on}.`);
}

function loop(
  { iterRange, iterVar, accuVar, accuInit, loopStep, result }: Node<'comprehensionExpr'>,
  scope: Scope,
): Shape {
  const range = infer(iterRange, scope);
  if (!canBe(range, 'list', 'map')) throw new ExpressionFault(`It loops over ${describeShape(range)}.`);
  const item = canBe(range, 'map') ? ANYTHING : (range.items ?? ANYTHING);
  const inner = new Map(scope).set(accuVar, infer(accuInit, scope));
  infer(loopStep, new Map(inner).set(iterVar, item));
  return infer(result, inner);
}

function expectBoolean(shape: Shape): void {
  if (!canBe(shape, 'bool'))
    throw new ExpressionFault(`It has ${describeShape(shape)} where it needs true or false.`);
}

/** A label is text, so `labels.keep != true` would hold for every object. Anything can be tested for null. */
function expectComparable(left: Shape, right: Shape): void {
  const equals = (left.types ?? []).flatMap((type) => (NUMBERS.includes(type) ? NUMBERS : type));
  if (canBe(left, 'null_type') || canBe(right, 'null_type', ...equals)) return;
  throw new ExpressionFault(
    `It compares ${describeShape(left)} with ${describeShape(right)}, and these are never equal.`,
  );
}
