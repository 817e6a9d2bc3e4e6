import type { CallResult } from '@sexton/engine';
import { type Call, type Json, nestsDeeperThan, REDACTED } from '@sexton/model';
import { describeThrown } from './describe-thrown.ts';

const MAX_RESULT = { length: 64 * 1024, depth: 50 };

type Method = (input: unknown, context: object) => unknown;

export interface ResourceDefinition {
  readonly name: string;
  /** The fields of its result that are kept out of the log, each as `a.b`. */
  readonly secret?: readonly string[] | undefined;
  readonly create: Method;
  readonly update?: Method | undefined;
  readonly remove: Method;
}

export async function callResource(
  definition: ResourceDefinition,
  call: Call,
  signal: AbortSignal,
): Promise<CallResult> {
  const { method, key } = call;
  const previous: { input: Json; result: Json } | undefined =
    JSON.parse(call.confirmed ?? 'null') ?? undefined;
  try {
    const returned = await definition[method]?.(JSON.parse(call.input), { key, signal, previous });
    if (method === 'remove') return { type: 'returned', result: returned === 'absent' ? returned : null };
    const result = returned === undefined ? (previous?.result ?? null) : toResult(returned);
    return { type: 'returned', result: withoutSecrets(result, definition.secret ?? []) };
  } catch (error) {
    return { type: 'threw', message: describeThrown(error) };
  }
}

function toResult(returned: unknown): Json {
  const json = JSON.stringify(returned) ?? 'null';
  const result: Json = JSON.parse(json);
  if (json.length <= MAX_RESULT.length && !nestsDeeperThan(result, MAX_RESULT.depth)) return result;
  throw `Its result is over ${MAX_RESULT.length / 1024} KB, or ${MAX_RESULT.depth} levels deep. Return only what reconcile needs.`;
}

function withoutSecrets(result: Json, paths: readonly string[]): Json {
  const holder = { result };
  for (const path of paths) hide(holder, ['result', ...path.split('.')]);
  return holder.result;
}

/** A list on the way stands for each of its items. */
function hide(node: Json | undefined, [step = '', ...rest]: readonly string[]): void {
  if (Array.isArray(node)) for (const item of node) hide(item, [step, ...rest]);
  else if (typeof node !== 'object' || node === null || !Object.hasOwn(node, step)) return;
  else if (rest.length === 0) node[step] = REDACTED;
  else hide(node[step], rest);
}
