import {
  CRD,
  EPHEMERAL_KINDS,
  generatedKindsOf,
  isActive,
  isInTenure,
  isWatchable,
  type Kind,
  type KindInfo,
  KYVERNO_KINDS,
  NAMESPACE,
  RULE_KINDS,
  type Snapshot,
  type View,
  WHOLE,
  whenOf,
} from '@sexton/core';
import type { WatcherConfig } from './config.ts';

/** What one list and watch cover: a kind, in one namespace or, when that is empty, in all. */
export interface Scope {
  readonly info: KindInfo;
  readonly namespace: string;
  /** An install limited to some namespaces does without it, and is not blind for that. */
  readonly optional: boolean;
}

const ALWAYS: readonly Kind[] = [NAMESPACE, CRD, ...RULE_KINDS];

/** The scopes that the configuration and the rules call for, whether or not they are still served. */
export function wantedScopes(
  view: View,
  { watch, namespaces }: WatcherConfig,
  owed: readonly Kind[],
): Scope[] {
  const asked = new Set([
    ...(watch ?? []),
    ...owed,
    ...view
      .rows('rules', WHOLE)
      .filter(isActive)
      .flatMap(({ kinds, spec, removed }) =>
        removed
          ? []
          : [
              ...kinds,
              ...generatedKindsOf(spec),
              ...(whenOf(spec).triggerGone?.from === 'Kyverno' ? KYVERNO_KINDS : []),
            ],
      ),
  ]);
  const isLimited = namespaces.length > 0;
  const byDefault = ({ kind, namespaced }: KindInfo): boolean =>
    ALWAYS.includes(kind) ||
    (watch === null && !EPHEMERAL_KINDS.includes(kind) && (namespaced || !isLimited));

  return view
    .rows('kinds', WHOLE)
    .map(({ served: _, ...info }) => info)
    .filter((info) => isWatchable(info) && (asked.has(info.kind) || byDefault(info)))
    .sort(
      (a, b) =>
        Number(ALWAYS.includes(b.kind)) - Number(ALWAYS.includes(a.kind)) || (a.kind < b.kind ? -1 : 1),
    )
    .flatMap((info) => {
      const optional = isLimited && !info.namespaced && !asked.has(info.kind);
      return (isLimited && info.namespaced ? namespaces : ['']).map((namespace) => ({
        info,
        namespace,
        optional,
      }));
    });
}

/** The kinds of the triggers and downstreams that Sexton still answers for, whatever its rules now name. */
export async function owedKinds(snapshot: Snapshot): Promise<Kind[]> {
  const triggers = await snapshot.tally('writes', ['triggerKind']);
  const made = await snapshot.tally('generated', ['rule', 'tenure', 'kind', 'triggerKind'], {
    closedAs: null,
  });
  const held = await snapshot.evaluate((view) => made.filter((group) => isInTenure(view, group)));
  return [
    ...triggers.map(({ triggerKind }) => triggerKind),
    ...held.flatMap(({ kind, triggerKind }) => [kind, triggerKind]),
  ];
}
