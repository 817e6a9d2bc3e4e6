import {
  canReferTo,
  durationMs,
  type Identity,
  type Instant,
  keysHiding,
  type Link,
  type LiveList,
  matchesSelector,
  plus,
  scopeOfReferrers,
  sortedBy,
  whenOf,
} from '@sexton/model';
import { type ActiveRule, epochOf, isMeantBy, type Row, rowsOfKind, type View, WHOLE } from '@sexton/state';
import type { ListScope } from './radius/recorded-inventory.ts';

const UNRECORDED = 'unrecorded:';

/** For a list that keeps only what the log lacks: the namespace that was listed, which is empty for the whole cluster. */
export function namespaceOfUnrecorded(scope: string): string | undefined {
  return scope.startsWith(UNRECORDED) ? scope.slice(UNRECORDED.length) : undefined;
}

/** What a deletion is about, as far as that says what must not exist. */
interface Premise {
  readonly rule: ActiveRule;
  readonly object: Identity;
  readonly link: Link | null | undefined;
}

/** The kinds, each in a namespace or in all, that a rule takes to have no referrer of an object, or no trigger with some labels. */
export function scopesTakenEmpty(view: View, { rule, object, link }: Premise): ListScope[] {
  if (link?.labels) return [{ kind: link.trigger.kind, namespace: link.trigger.namespace }];
  if (!whenOf(rule.spec).unused) return [];
  const kinds = view.rows('kinds', WHOLE).filter((info) => info.served && canReferTo(info, object.kind));
  return sortedBy(kinds, ({ kind }) => kind).map((info) => ({
    kind: info.kind,
    namespace: scopeOfReferrers(info, object.namespace),
  }));
}

export interface Confirmation {
  readonly missing: readonly ListScope[];
  readonly relied: readonly Row<'lists'>[];
  /** A list that failed, or that shows a referrer or a trigger which the watch has yet to. */
  readonly against: { readonly list: Row<'lists'>; readonly member: Identity | undefined } | undefined;
}

/** No read of one object can show that there is none, so those scopes are listed live once the grace period is over. */
export function confirmByLists(
  view: View,
  premise: Premise,
  since: Instant | null | undefined,
): Confirmation {
  const { rule, object, link } = premise;
  const [missing, relied]: [ListScope[], Row<'lists'>[]] = [[], []];
  for (const { kind, namespace } of since ? scopesTakenEmpty(view, premise) : []) {
    const scope = { kind, namespace: UNRECORDED + namespace };
    const [list] = rowsOfKind(view.rows('lists', scope.namespace), kind);
    const isFresh =
      since && list?.epoch === epochOf(view) && list.startedAt >= plus(since, durationMs(rule.spec.grace));
    if (isFresh) relied.push(list);
    else missing.push(scope);
  }
  const contradicts = ({ uid, labels, refersTo = [] }: LiveList['members'][number]): boolean =>
    uid !== object.uid &&
    (link?.labels
      ? matchesSelector({ matchLabels: link.labels }, labels)
      : refersTo.some((key) => isMeantBy(view, object, key) || keysHiding(object).includes(key)));
  const list = relied.find(({ failure, members }) => failure || members.some(contradicts));
  return { missing, relied, against: list && { list, member: list.members.find(contradicts) } };
}
