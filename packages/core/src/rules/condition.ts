import { celEnv, isCelError, parse, plan } from '@bufbuild/cel';
import { strings } from '@bufbuild/cel/ext';
import type { JsonObject } from '../json/json.ts';
import { messageOf } from '../problem.ts';
import { clip } from '../text/clip.ts';
import { didYouMean } from '../text/suggest.ts';
import { type CelInput, toWatchedValue } from './watched-value.ts';

export type ConditionResult =
  | { readonly type: 'answer'; readonly holds: boolean }
  | { readonly type: 'error'; readonly message: string }
  | { readonly type: 'redacted'; readonly pointer: string };

type Program = (bindings: { object: CelInput }) => unknown;
type Expression = ReturnType<typeof parse>['expr'];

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
const MAX_CACHED_PROGRAMS = 1000;

const environment = celEnv({ funcs: strings });
const programs = new Map<string, Program>();

/** Why an expression cannot be a condition, or null if it can. */
export function checkCondition(source: string): string | null {
  try {
    return firstUnknownName(parse(source).expr, ['object', ...TYPE_NAMES]);
  } catch (error) {
    if (error instanceof RangeError) return 'This expression is nested too deeply.';
    return `Not valid CEL: ${clip(messageOf(error).replace(/^<input>:/, 'at '), 200)}`;
  }
}

/** Evaluates a condition. If it looked at a redacted value, its answer means nothing. */
export function evaluateCondition(
  source: string,
  object: JsonObject,
  redacted: readonly string[],
): ConditionResult {
  let pointer: string | undefined;
  const result = programOf(source)({
    object: toWatchedValue(object, redacted, (read) => {
      pointer ??= read;
    }),
  });
  if (pointer !== undefined) return { type: 'redacted', pointer };
  if (typeof result === 'boolean') return { type: 'answer', holds: result };
  return {
    type: 'error',
    message: isCelError(result) ? clip(result.message, 200) : 'it is neither true nor false',
  };
}

function programOf(source: string): Program {
  const known = programs.get(source);
  if (known) return known;
  if (programs.size >= MAX_CACHED_PROGRAMS) programs.clear();
  const program = plan(environment, parse(source)) as Program;
  programs.set(source, program);
  return program;
}

/** The evaluator would find a misspelt name only at run time, once for each object. */
function firstUnknownName(expression: Expression | undefined, scope: readonly string[]): string | null {
  const within = (children: readonly (Expression | undefined)[], names = scope): string | null =>
    children.reduce<string | null>((found, child) => found ?? firstUnknownName(child, names), null);
  const node = expression?.exprKind;
  switch (node?.case) {
    case 'identExpr':
      if (scope.includes(node.value.name)) return null;
      return `Unknown name "${node.value.name}".${didYouMean(node.value.name, scope) || ' Start from "object".'}`;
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
