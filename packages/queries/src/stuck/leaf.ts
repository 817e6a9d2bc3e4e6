import { digList, NAMESPACE, type ObjectName } from '@sexton/model';
import { toRef } from '../object-ref.ts';
import type { Blocker, Remedy } from './blocker.ts';
import type { Present } from './source.ts';

export function leaf(
  object: Present,
  reason: Blocker['reason'],
  detail: string,
  remedies: Remedy[] = [],
): Blocker {
  const unknown = { via: [], managers: [], controller: null };
  return { ...toRef(object), reason, finalizers: finalizersOf(object), detail, ...unknown, remedies };
}

/** A Namespace has more in its spec. */
export function finalizersOf({ kind, body }: Present): string[] {
  const own = kind === NAMESPACE ? digList(body, 'spec', 'finalizers') : [];
  return [...digList(body, 'metadata', 'finalizers'), ...own].map(String);
}

export function kubectl(
  verb: string,
  { kind, namespace, name }: ObjectName,
  ...flags: readonly string[]
): string[] {
  return [
    'kubectl',
    verb,
    `${kind.toLowerCase()}/${name}`,
    ...(namespace ? ['-n', namespace] : []),
    ...flags,
  ];
}
