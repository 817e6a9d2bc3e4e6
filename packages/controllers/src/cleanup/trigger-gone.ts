import type { Candidate } from '@sexton/guards';
import { type Finding, linkSourceNamed, type TriggerSource } from '@sexton/model';
import { followLink } from './follow-link.ts';
import { readAnnotationLink } from './links/annotation-link.ts';
import { readExpressionLink } from './links/expression-link.ts';
import { findPolicyLeftover } from './policy-leftover.ts';

/** `when.triggerGone`: the object names a trigger, and the trigger no longer exists. */
export function findTriggerGone(subject: Candidate, source: TriggerSource): Finding | null {
  const tool = linkSourceNamed(source.from);
  if (tool) return findPolicyLeftover(subject, tool);
  const named =
    source.from === 'Annotation' ? readAnnotationLink(subject) : readExpressionLink(subject, source);
  return named === null || 'action' in named ? named : followLink(subject, named, 'trigger');
}
