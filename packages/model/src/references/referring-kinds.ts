import { memoized } from '../collections.ts';
import { isWatchable, type Kind, type KindInfo } from '../kinds/kind.ts';
import { ANY_KIND, BINDINGS, REFERENCE_PATHS } from './reference-paths.ts';
import { canNameAnything } from './references.ts';

const builtInReferrersOf = memoized(
  (target) =>
    new Set(REFERENCE_PATHS.flatMap(([from, , to]) => (to === target || to === ANY_KIND ? from : []))),
);

/** Whether an object of one kind can refer to one of another. While such a kind cannot be seen, nothing is known to be unused. */
export function canReferTo(info: KindInfo, target: Kind): boolean {
  return builtInReferrersOf(target).has(info.kind) || (canNameAnything(info.kind) && isWatchable(info));
}

/** The namespace in which to look for an object's referrers of some kind. It is empty for the whole cluster. */
export function scopeOfReferrers({ kind, namespaced }: KindInfo, namespace: string): string {
  const staysAtHome = namespaced && !canNameAnything(kind) && !BINDINGS.includes(kind);
  return staysAtHome ? namespace : '';
}
