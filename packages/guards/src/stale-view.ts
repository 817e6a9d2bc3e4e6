import type { Finding, ObjectName } from '@sexton/model';
import { coverageOf, type Row, type View } from '@sexton/state';
import type { Candidate } from './candidate.ts';
import type { Objection } from './objection.ts';

export type Scope = Omit<ObjectName, 'name'> | undefined;

/** While a watch is blind, Sexton would miss a new keep mark, a change to the trigger, or the removal of the rule. */
export function staleView({ view, object, rule }: Candidate, { link }: Finding): Objection | null {
  return blindAmong(view, [object, 'generate' in rule.spec ? link?.trigger : undefined, scopeOfRule(rule)]);
}

/** What must be in view for a rule to be trusted. One from a file needs nothing. */
export function scopeOfRule(rule: Row<'rules'> | undefined): Scope {
  return rule?.source === 'cluster' ? { kind: rule.ruleKind, namespace: '' } : undefined;
}

export function blindAmong(view: View, scopes: readonly Scope[]): Objection | null {
  const blind = scopes
    .map((scope) => scope && coverageOf(view, scope))
    .find((coverage) => coverage?.state === 'blind');
  return blind ? blindTo(blind) : null;
}

export function blindTo({ kind, position }: Row<'coverage'>): Objection {
  return { reason: 'kind-blind', kind, evidence: [{ role: 'coverage', position }] };
}
