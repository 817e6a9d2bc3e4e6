import {
  type Finding,
  isSkewed,
  NAMESPACE,
  type ObjectName,
  protectionMarksOf,
  whenOf,
  whyProtected,
} from '@sexton/model';
import {
  coverageOf,
  earlierDeletionsOf,
  ownersOf,
  protectionOf,
  type Row,
  rowOf,
  type View,
  WHOLE,
} from '@sexton/state';
import { type Candidate, kindsNamedBy, previousVerdict } from './candidate.ts';
import type { Confirmation } from './confirming-lists.ts';
import type { Objection } from './objection.ts';
import type { MeasuredRadius } from './radius/blast-radius.ts';

/* Each guard is one function, which gives its objection or null. `applyGuards` runs them. */

export function keepMark({ object, body, decider }: Candidate): Objection | null {
  const { keptBy } = protectionMarksOf(object.kind, body, decider);
  return keptBy === null ? null : { reason: 'keep', cause: { type: 'marked', mark: keptBy } };
}

export function protectedObject({ view, object, body, rule }: Candidate): Objection | null {
  const marked = { ...object, ...protectionMarksOf(object.kind, body) };
  const cause = whyProtected(marked, protectionOf(view), kindsNamedBy(rule, object));
  return cause && { reason: 'protected', cause };
}

const MAX_DELETIONS_OF_A_NAME = 3;

export function recreated({ view, object }: Candidate, { link }: Finding): Objection | null {
  const deletions = earlierDeletionsOf(view, object, link);
  return deletions < MAX_DELETIONS_OF_A_NAME ? null : { reason: 'recreated', deletions };
}

/** A controller would only make the object again. One that Sexton has not seen go may be alive. */
export function liveController({ view, object, rule }: Candidate): Objection | null {
  if (rule.spec.deleteControlled) return null;
  // A template can name the trigger as the controller, though it is Sexton that makes the object.
  const trigger = 'generate' in rule.spec ? rowOf(view, 'generated', object.uid)?.triggerUid : undefined;
  const owner = ownersOf(view, object).find(
    ({ reference, state }) => reference.controller && state !== 'gone' && reference.ownerUid !== trigger,
  );
  if (!owner) return null;
  const { ownerKind: kind, ownerName: name } = owner.reference;
  return {
    reason: 'controller-owned',
    controller: owner.object ?? { kind, namespace: '', name },
    isSeen: !!owner.object,
    evidence: owner.object ? [{ role: 'owner', position: owner.object.position }] : [],
  };
}

/** A rule over its budget holds every object not yet attempted. Each stays held until it is approved. */
export function overBudget(subject: Candidate, { link, since }: Finding): Objection | null {
  const { name, spec, trip: ruleTrip } = subject.rule;
  const past = previousVerdict(subject, link);
  const trip = past?.trip ?? ruleTrip;
  if (trip === null || !since || past?.attempted || past?.approval) return null;
  const { max, per } = spec.budget;
  return { reason: 'budget', rule: name, max, per, evidence: [{ role: 'budget', position: trip }] };
}

/** A dry run writes nothing, so a pause does not stop it. */
export function paused({ view, rule }: Candidate): Objection | null {
  return rule.spec.mode === 'Enforce' ? pauseIn(view) : null;
}

export function pauseIn(view: View): Objection | null {
  const pause = rowOf(view, 'pauses', WHOLE);
  if (!pause) return null;
  return { reason: 'paused', pause, evidence: [{ role: 'pause', position: pause.position }] };
}

export type Scope = Omit<ObjectName, 'name'> | undefined;

/** While a watch is blind, Sexton would miss a new keep mark, a change to the trigger, or the removal of the rule. */
export function staleView({ view, object, rule }: Candidate, { link }: Finding): Objection | null {
  return blindAmong(view, [
    object,
    'generate' in rule.spec ? link?.trigger : undefined,
    scopeOfRule(rule),
    scopeOfLabels(rule),
  ]);
}

/** What must be in view for a rule to be trusted. One from a file needs nothing. */
export function scopeOfRule(rule: Row<'rules'> | undefined): Scope {
  return rule?.source === 'cluster' ? { kind: rule.ruleKind, namespace: '' } : undefined;
}

/** A rule that goes by the labels of Namespaces needs those in view. */
export function scopeOfLabels(rule: Row<'rules'> | undefined): Scope {
  return rule?.spec?.match.namespaceSelector && { kind: NAMESPACE, namespace: '' };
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

/** An age is Sexton's time minus a timestamp from the API server, so the two clocks must agree. */
export function clockSkew({ view, rule }: Candidate): Objection | null {
  const clock = whenOf(rule.spec).expired && rowOf(view, 'clocks', WHOLE);
  if (!clock || !isSkewed(clock.offsetMs)) return null;
  const { offsetMs, position } = clock;
  return { reason: 'clock-skew', offsetMs, evidence: [{ role: 'clock', position }] };
}

export function takesProtected({ kept }: MeasuredRadius): Objection | null {
  if (!kept) return null;
  const { item, cause } = kept;
  return {
    reason: 'takes-protected',
    object: item,
    cause,
    evidence: [{ role: item.list ? 'list' : 'dependent', position: item.position }],
    needsList: item.list !== undefined,
  };
}

export function unknownRadius({ failed, gap }: MeasuredRadius): Objection | null {
  const [first] = failed;
  if (!first) return gap ? { reason: 'blast-radius-unknown', gap } : null;
  const message = first.failure?.message ?? '';
  return {
    reason: 'blast-radius-unknown',
    gap: { type: 'list-failed', kind: first.kind, namespace: '', message, others: failed.length - 1 },
    evidence: [{ role: 'list', position: first.position }],
    needsList: true,
  };
}

export function unconfirmed({ against }: Confirmation): Objection | null {
  if (!against) return null;
  const { kind, failure, position } = against.list;
  const evidence = [{ role: 'list', position } as const];
  return {
    reason: 'unconfirmed',
    kind,
    failure: failure?.message,
    found: against.member,
    evidence,
    needsList: true,
  };
}
