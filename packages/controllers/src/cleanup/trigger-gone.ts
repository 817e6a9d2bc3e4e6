import type { Candidate } from '@sexton/guards';
import {
  budgetFor,
  digText,
  evaluateText,
  type Finding,
  type LinkField,
  linkSourceNamed,
  MARKS,
  type NamedTrigger,
  type SpelledLink,
  type TriggerSource,
  unanswered,
} from '@sexton/model';
import { followLink } from './follow-link.ts';
import { findPolicyLeftover } from './policy-leftover.ts';
import { LINK_FIELDS, resolveLink } from './resolve-link.ts';
import { findSelectedTrigger } from './selected-trigger.ts';

const ANNOTATIONS = {
  kind: MARKS.triggerKind,
  namespace: MARKS.triggerNamespace,
  name: MARKS.triggerName,
  uid: MARKS.triggerUid,
};

/** `when.triggerGone`: the object names a trigger, and the trigger no longer exists. */
export function findTriggerGone(subject: Candidate, source: TriggerSource): Finding | null {
  if (source.from === 'Selector') return findSelectedTrigger(subject, source);
  const tool = linkSourceNamed(source.from);
  if (tool) return findPolicyLeftover(subject, tool);
  const named =
    source.from === 'Annotation' ? readAnnotationLink(subject) : readExpressionLink(subject, source);
  return named === null || 'action' in named ? named : followLink(subject, named, 'trigger');
}

/** `from: Annotation`. Null if the object has none of the annotations. */
export function readAnnotationLink(
  subject: Pick<Candidate, 'view' | 'object' | 'body'>,
): NamedTrigger | Finding | null {
  const fields = Object.fromEntries(
    LINK_FIELDS.map((field) => [field, digText(subject.body, 'metadata', 'annotations', ANNOTATIONS[field])]),
  );
  if (Object.values(fields).every((value) => value === undefined)) return null;
  return resolveLink(subject, { fields, describe: (field) => `The annotation ${ANNOTATIONS[field]}` });
}

/** `from: Expression`. The name goes first: if it is null, the object has no trigger. */
function readExpressionLink(subject: Candidate, source: TriggerSource): NamedTrigger | Finding | null {
  const fields: SpelledLink['fields'] = {};
  const budget = budgetFor(subject.decider);
  for (const field of ['name', 'kind', 'namespace', 'uid'] as const) {
    const expression = source[field];
    if (expression === undefined) continue;
    const result = evaluateText(expression, subject.body, subject.object.redacted, budget);
    if (result.type !== 'value') return unanswered(`expression for the trigger's ${field}`, result);
    if (field === 'name' && result.value === null) return null;
    fields[field] = result.value ?? undefined;
  }
  const describe = (field: LinkField): string => `The ${field} that the rule's expression gives`;
  return resolveLink(subject, { fields, describe });
}
