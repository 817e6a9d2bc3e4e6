import { CLEANUP_RULE } from '../../kinds/kind.ts';
import type { Row } from '../../tables/tables.ts';
import { coverageOf } from '../../tables/view.ts';
import type { Case } from '../case.ts';
import type { Objection } from '../verdict.ts';

/** Unseen, the object may have gained a keep mark, and a rule in the cluster may have been removed. */
export function staleView({ view, object, rule }: Case): Objection | null {
  const needed = rule.source === 'cluster' ? [object, { kind: CLEANUP_RULE, namespace: '' }] : [object];
  const blind = needed
    .map((scope) => coverageOf(view, scope))
    .find((coverage) => coverage?.state === 'blind');
  return blind ? blindTo(blind) : null;
}

export function blindTo({ kind, position }: Row<'coverage'>): Objection {
  const detail = `Sexton cannot see ${kind} at present. Run "sexton status" for the cause.`;
  return { reason: 'kind-blind', detail, evidence: [{ role: 'coverage', position }] };
}
