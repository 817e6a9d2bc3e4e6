import { labelOf } from '@sexton/state/labels';
import type { ReactNode } from 'react';

/** Every state of a deletion, in the order in which a chart stacks them. */
export const STATES: Readonly<Record<string, string>> = {
  observed: 'Deleted by a person, a controller or the garbage collector, with no request from Sexton',
  deleted: "Deleted at the request of one of Sexton's rules or teardowns",
  'already-absent': "Gone before Sexton's request landed",
  'presumed-deleted': "Gone, and Sexton's request has no recorded reply",
  'dry-run': 'Would be deleted, were the rule enforced',
  withdrawn: 'No longer to be deleted',
  pending: 'Due for deletion',
  terminating: 'Being deleted',
  held: 'Held back by a guard',
  failing: "Sexton's requests fail, and are retried",
};

/** The style sheet has a tone for each state. */
export function State({ state, children }: { state: string; children?: ReactNode }): ReactNode {
  return (
    <span className="badge" data-tone={state} title={STATES[state]}>
      {children}
      {labelOf(state)}
    </span>
  );
}
