import {
  closedGate,
  DECIDER_VERSION,
  decide,
  describeObject,
  Problem,
  type RecordOf,
  rowOf,
  ruleNamed,
  sameJson,
  standingHold,
  type Verdict,
  type View,
  verdict as verdictSchema,
} from '@sexton/core';
import type { Mismatch } from './report.ts';

const COMPARED = verdictSchema.keyof().options.filter((field) => field !== 'detail');

export function requireKnownDecider({ entry, position }: RecordOf<'step'> | RecordOf<'decision'>): void {
  if (entry.decider <= DECIDER_VERSION) return;
  throw new Problem(
    'refused',
    `Record ${position} was decided by a newer Sexton. Upgrade this one to replay it.`,
  );
}

/** Compares a recorded decision with the verdict that the evidence gives, if it gives one. */
export function checkDecision(
  { entry, position }: RecordOf<'decision'>,
  expected: Verdict | undefined,
): Mismatch | null {
  const differing = expected ? COMPARED.filter((field) => !sameJson(entry[field], expected[field])) : [];
  if (expected && differing.length === 0) return null;
  const said = `${describeObject(entry.target)}: the rule ${entry.rule} is recorded as saying ${entry.action} (${entry.reason})`;
  const found = !expected
    ? 'nothing in the log calls for that decision'
    : differing.includes('action') || differing.includes('reason')
      ? `the evidence gives ${expected.action} (${expected.reason})`
      : `the evidence gives another ${differing.join(', ')}`;
  return { type: 'unsupported-decision', position, uid: entry.target.uid, message: `${said}, but ${found}.` };
}

export function missingDecision(step: number, { target, rule, action, reason }: Verdict): Mismatch {
  const message = `${describeObject(target)}: the rule ${rule} says ${action} (${reason}), and the planner did not record it.`;
  return { type: 'missing-decision', position: step, uid: target.uid, message };
}

/** An attempt needs a standing decision on that very version, which still held, and an open gate. */
export function checkAttempt(view: View, { entry, position, at }: RecordOf<'attempt'>): Mismatch | null {
  const { target, rule, decision } = entry;
  const fault = (type: Mismatch['type'], what: string): Mismatch => ({
    type,
    position,
    uid: target.uid,
    message: `${describeObject(target)}: ${what}`,
  });
  const standing = view
    .rows('verdicts', target.uid)
    .find((row) => row.decision === decision && row.rule === rule);
  if (standing?.action !== 'delete' || standing.resourceVersion !== target.resourceVersion) {
    return fault(
      'attempt-without-decision',
      `record ${decision} is not a standing decision to delete this version.`,
    );
  }
  const verdict = decide(view, target.uid, at).find((each) => each.rule === rule);
  const isSameRequest =
    sameJson(verdict?.target, target) && ruleNamed(view, rule)?.spec?.propagation === entry.propagation;
  if (verdict?.action !== 'delete' || !isSameRequest) {
    return fault('unsupported-attempt', 'by the time of this attempt, the evidence no longer called for it.');
  }
  const gate = closedGate(view, verdict, at);
  return gate && fault('unsupported-attempt', `this attempt should have waited. ${gate.detail}`);
}

export function checkOutcome(view: View, { entry, position }: RecordOf<'outcome'>): Mismatch | null {
  const attempt = rowOf(view, 'attempts', entry.uid);
  if (attempt?.position === entry.attempt && attempt.result === null) return null;
  return {
    type: 'outcome-without-attempt',
    position,
    uid: entry.uid,
    message: `Record ${entry.attempt} is not an open attempt on ${entry.uid}.`,
  };
}

export function checkApproval(view: View, { entry, position }: RecordOf<'approval'>): Mismatch | null {
  const stray = entry.holds.find((shown) => !standingHold(view, shown));
  if (!stray) return null;
  const message = `Record ${stray.decision} is not a standing hold on ${stray.uid} that can be approved.`;
  return { type: 'unsupported-approval', position, uid: stray.uid, message };
}
