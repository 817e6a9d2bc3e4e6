import { type Objection, protectionMarksOf, whyProtected } from '@sexton/model';
import { protectionOf } from '@sexton/state';
import { type Candidate, kindsNamedBy } from './candidate.ts';

export function keepMark({ object, body, decider }: Candidate): Objection | null {
  const { keptBy } = protectionMarksOf(object.kind, body, decider);
  if (keptBy === null) return null;
  return { reason: 'keep', detail: `It is marked ${keptBy}. Remove the mark to let the rule delete it.` };
}

export function protectedObject({ view, object, body, rule }: Candidate): Objection | null {
  const why = whyProtected(
    { ...object, ...protectionMarksOf(object.kind, body) },
    protectionOf(view),
    kindsNamedBy(rule, object),
  );
  if (why === null) return null;
  return { reason: 'protected', detail: `It ${why}. Narrow the rule, or change --protect and --unprotect.` };
}
