import type { Snapshot } from '@sexton/engine';
import {
  ALWAYS_WATCHED,
  isWatched,
  type Kind,
  type KindInfo,
  kindsNeededBy,
  type RedactedField,
} from '@sexton/model';
import { isActive, isManaged, type View, WHOLE } from '@sexton/state';
import type { WatcherConfig } from './config.ts';

/** What one list and watch cover: a kind, in one namespace or, when that is empty, in all. */
export interface Scope {
  readonly info: KindInfo;
  readonly namespace: string;
  /** An install limited to some namespaces does without it, and is not blind for that. */
  readonly optional: boolean;
  readonly redactedFields: RedactedField[];
}

/** The scopes that the configuration and the rules call for, whether or not they are still served. */
export function wantedScopes(view: View, config: WatcherConfig, owed: readonly Kind[]): Scope[] {
  const { watch, namespaces } = config;
  const rules = view.rows('rules', WHOLE).filter(isActive);
  const needed = [
    ...owed,
    ...rules.flatMap((rule) => (rule.removed ? [] : kindsNeededBy(rule, view.rows('kinds', WHOLE)))),
  ];
  const isLimited = namespaces.length > 0;
  const rank = ({ kind }: KindInfo): number => Number(!ALWAYS_WATCHED.includes(kind));

  return view
    .rows('kinds', WHOLE)
    .map(({ served: _, ...info }) => info)
    .filter((info) => isWatched(info, config, needed))
    .sort((a, b) => rank(a) - rank(b) || (a.kind < b.kind ? -1 : 1))
    .flatMap((info) => {
      const optional =
        isLimited && !info.namespaced && !needed.includes(info.kind) && !watch?.includes(info.kind);
      return (isLimited && info.namespaced ? namespaces : ['']).map((namespace) => ({
        info,
        namespace,
        optional,
        redactedFields: config.redactedFields.filter(({ kind }) => kind === info.kind),
      }));
    });
}

/** The kinds of the triggers and downstreams that Sexton still answers for, whatever its rules now name. */
export async function owedKinds(snapshot: Snapshot): Promise<Kind[]> {
  const triggers = await snapshot.tally('writes', ['triggerKind']);
  const made = await snapshot.tally('generated', ['rule', 'ruleInstance', 'kind', 'triggerKind'], {
    closedAs: null,
  });
  const held = await snapshot.evaluate((view) => made.filter((group) => isManaged(view, group)));
  return [
    ...triggers.map(({ triggerKind }) => triggerKind),
    ...held.flatMap(({ kind, triggerKind }) => [kind, triggerKind]),
  ];
}
