import { blindTo, type Candidate, isWaived, toHold } from '@sexton/guards';
import {
  budgetFor,
  describeTrigger,
  dig,
  evaluateText,
  type Finding,
  hold,
  identityOf,
  type Link,
  matchesSelector,
  NAMESPACE_NAME,
  none,
  piecesOf,
  resolveKind,
  sameJson,
  sortedBy,
  type TriggerSource,
  unanswered,
  wait,
} from '@sexton/model';
import { bodyOf, coverageOf, inThisEpoch, type Row, rowOf, WHOLE } from '@sexton/state';
import { dueSince } from './due.ts';

const MAX_LABEL_LENGTH = 63;

/** The objects that would each be a trigger. The namespace is empty for a kind that has none. */
interface Selection {
  readonly kind: string;
  readonly namespace: string;
  readonly labels: Record<string, string>;
}

/** `from: Selector`: the trigger is any object of a kind with some labels, and is gone when the last of them is. */
export function findSelectedTrigger(subject: Candidate, source: TriggerSource): Finding | null {
  const selection = selectionOf(subject, source);
  if (selection === null || 'action' in selection) return selection;
  const { view, object, previous, time } = subject;
  const { kind, namespace, labels } = selection;
  const described = `${kind} with ${Object.entries(labels)
    .map((label) => label.join('='))
    .join(', ')}${namespace ? ` in ${namespace}` : ''}`;
  const isSelected = (each: Row<'objects'> | undefined): each is Row<'objects'> =>
    inThisEpoch(view, each)?.kind === kind &&
    each?.uid !== object.uid &&
    matchesSelector({ matchLabels: labels }, dig(bodyOf(view, each?.uid ?? ''), 'metadata', 'labels'));
  const linkTo = (trigger: Link['trigger']): Link => ({
    trigger,
    labels,
    position: object.position,
    at: object.changedAt,
  });

  // The link stays with one trigger for as long as that will do, so others can come and go with no new decision.
  const { link: old } = previous ?? {};
  const known =
    old && sameJson([old.trigger.kind, old.trigger.namespace, old.labels ?? null], [kind, namespace, labels])
      ? old
      : undefined;
  const last = rowOf(view, 'objects', known?.trigger.uid ?? '');
  const others = (): readonly Row<'objects'>[] =>
    namespace ? view.lookUp('residents', namespace) : view.lookUp('instances', kind);
  const [trigger] = isSelected(last) ? [last] : sortedBy(others().filter(isSelected), ({ uid }) => uid);
  if (trigger) {
    const link = trigger === last && known ? known : linkTo(identityOf(trigger));
    return { ...none('trigger-alive', `Its trigger, ${describeTrigger(link.trigger)}, exists.`), link };
  }

  const link = known ?? linkTo({ kind, namespace, name: '', uid: null });
  const coverage = coverageOf(view, selection);
  if (!coverage)
    return {
      ...hold('trigger-kind-unwatched', `Its trigger is any ${described}, and Sexton does not watch those.`),
      link,
    };
  if (coverage.state === 'blind') return { action: 'hold', ...toHold(blindTo(coverage)), link };
  if (coverage.livePosition === null)
    return { ...wait('trigger-unseen', `The first list of ${kind} is not complete.`), link };
  if (!last && !isWaived(subject, link, 'trigger-never-seen'))
    return {
      ...hold(
        'trigger-never-seen',
        `Its trigger is any ${described}, and Sexton has seen none under this rule.`,
      ),
      link,
    };
  // The log does not say which of them went last, so the grace period runs from when that is noticed.
  const noticedAt = (known && previous?.since) ?? time;
  const evidence = last ? [{ role: 'trigger', position: last.gonePosition ?? last.position } as const] : [];
  return { ...dueSince(subject, noticedAt, 'trigger-gone', `No ${described} is left.`), link, evidence };
}

/** Null if a placeholder gives null, which means that the object has no trigger. */
function selectionOf(
  { view, object, body, decider }: Candidate,
  source: TriggerSource,
): Selection | Finding | null {
  const resolved = resolveKind(source.kind ?? '', view.rows('kinds', WHOLE));
  if (resolved.type !== 'found') return hold('trigger-kind-unknown', resolved.message);
  const budget = budgetFor(decider);
  const filled: string[] = [];
  const templates = { ...source.matchLabels };
  for (const template of [source.namespace ?? object.namespace, ...Object.values(templates)]) {
    let text = '';
    for (const piece of piecesOf(template) ?? []) {
      const result =
        'text' in piece
          ? ({ type: 'value', value: piece.text } as const)
          : evaluateText(piece.expression, body, object.redacted, budget);
      if (result.type !== 'value') return unanswered("placeholder for the trigger's labels", result);
      if (result.value === null) return null;
      text += result.value;
    }
    filled.push(text);
  }
  const [namespace = '', ...values] = filled;
  const { kind, namespaced } = resolved.info;
  if (namespaced && !NAMESPACE_NAME.test(namespace))
    return hold('link-invalid', `The rule must give the namespace of the ${kind}.`);
  if (values.some((value) => value.length > MAX_LABEL_LENGTH))
    return hold('link-invalid', 'A placeholder gives text that is too long for a label.');
  const labels = Object.fromEntries(Object.keys(templates).map((key, index) => [key, values[index] ?? '']));
  return { kind, namespace: namespaced ? namespace : '', labels };
}
