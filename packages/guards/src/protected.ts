import { protectionMarksOf, whyProtected } from '@sexton/model';
import { protectionOf } from '@sexton/state';
import { type Candidate, kindsNamedBy } from './candidate.ts';
import type { Objection } from './objection.ts';

export function keepMark({ object, body, decider }: Candidate): Objection | null {
  const { keptBy } = protectionMarksOf(object.kind, body, decider);
  return keptBy === null ? null : { reason: 'keep', cause: { type: 'marked', mark: keptBy } };
}

export function protectedObject({ view, object, body, rule }: Candidate): Objection | null {
  const cause = whyProtected(
    { ...object, ...protectionMarksOf(object.kind, body) },
    protectionOf(view),
    kindsNamedBy(rule, object),
  );
  return cause && { reason: 'protected', cause };
}
