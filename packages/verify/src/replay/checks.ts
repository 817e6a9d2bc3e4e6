import {
  attemptFor,
  closedWriteGate,
  type Decision,
  decide,
  decideWrites,
  obstacleToRestore,
  toDecision,
  toWriteDecision,
} from '@sexton/controllers';
import { isStillOpen } from '@sexton/engine';
import { closedGate, propagationOf } from '@sexton/guards';
import {
  DECIDER_VERSION,
  describeObject,
  type LogRecord,
  Problem,
  type RecordOf,
  sameJson,
  subjectOf,
} from '@sexton/model';
import { standingHold, type View } from '@sexton/state';
import type { Mismatch } from './report.ts';

/** The wording can improve. The decider's version is an input. */
const NOT_COMPARED = ['detail', 'decider'];

export function requireKnownDecider({ entry, position }: LogRecord): void {
  if (!('decider' in entry) || entry.decider <= DECIDER_VERSION) return;
  throw new Problem(
    'refused',
    `Record ${position} was decided by a newer Sexton. Upgrade this one to replay it.`,
  );
}

/** Compares a recorded decision with the one that the evidence gives, if it gives one. */
export function checkDecision(
  { entry, position }: LogRecord<Decision>,
  expected: Decision | undefined,
): Mismatch | null {
  const differing = expected ? differingFields(entry, expected) : [];
  if (expected && differing.length === 0) return null;
  const said = `${describeObject(entry.target)}: the rule ${entry.rule} is recorded as saying ${entry.action} (${entry.reason})`;
  const found = !expected
    ? 'nothing in the log calls for that decision'
    : differing.includes('action') || differing.includes('reason')
      ? `the evidence gives ${expected.action} (${expected.reason})`
      : `the evidence gives another ${differing.join(', ')}`;
  return {
    type: 'unsupported-decision',
    position,
    uid: subjectOf(entry) ?? '',
    message: `${said}, but ${found}.`,
  };
}

function differingFields(recorded: object, expected: object): string[] {
  const fields = new Map(Object.entries(expected));
  return Object.entries(recorded).flatMap(([field, value]) =>
    NOT_COMPARED.includes(field) || sameJson(value, fields.get(field)) ? [] : field,
  );
}

/** A worker decides under the log's lock: at the record before its own, and at its own time. */
export function decidedAtHead(
  view: View,
  { entry, position, at }: LogRecord<Decision>,
): Decision | undefined {
  const basis = position - 1;
  if (entry.basis !== basis || entry.time !== at) return undefined;
  if (entry.type === 'decision') {
    const verdict = decide(view, entry.target.uid, at, entry.decider).find(({ rule }) => rule === entry.rule);
    return verdict && toDecision(verdict, basis, at);
  }
  const verdict = decideWrites(view, entry.trigger.uid, at, entry.decider).find(
    ({ slot }) => slot === entry.slot,
  );
  return verdict && toWriteDecision(verdict, basis, at);
}

export function missingDecision(step: number, decision: Decision): Mismatch {
  const { target, rule, action, reason } = decision;
  const message = `${describeObject(target)}: the rule ${rule} says ${action} (${reason}), and the planner did not record it.`;
  return { type: 'missing-decision', position: step, uid: subjectOf(decision) ?? '', message };
}

/** An attempt needs a standing decision on that very version, which still held, and an open gate. */
export function checkAttempt(view: View, { entry, position, at }: RecordOf<'attempt'>): Mismatch | null {
  const { target, rule, decision, decider } = entry;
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
  const verdict = decide(view, target.uid, at, decider).find((each) => each.rule === rule);
  const isSameRequest =
    verdict &&
    sameJson(verdict.target, target) &&
    propagationOf(view, verdict, decider) === entry.propagation;
  if (verdict?.action !== 'delete' || !isSameRequest) {
    return fault('unsupported-attempt', 'by the time of this attempt, the evidence no longer called for it.');
  }
  const gate = closedGate(view, verdict, at, decider);
  return gate && fault('unsupported-attempt', `this attempt should have waited. ${gate.detail}`);
}

/** As for a deletion, and what was sent must be exactly what the rule and the trigger come to. */
export function checkWriteAttempt(
  view: View,
  { entry, position, at }: RecordOf<'write-attempt'>,
): Mismatch | null {
  const { trigger, slot, target, decision, decider } = entry;
  const fault = (type: Mismatch['type'], what: string): Mismatch => ({
    type,
    position,
    uid: trigger.uid,
    message: `${describeObject(target)}: ${what}`,
  });
  const standing = view
    .rows('writes', trigger.uid)
    .find((row) => row.decision === decision && row.slot === slot);
  if (standing?.action !== 'write' || !sameJson(standing.target, target))
    return fault(
      'attempt-without-decision',
      `record ${decision} is not a standing decision to write to this version.`,
    );
  const verdict = decideWrites(view, trigger.uid, at, decider).find((each) => each.slot === slot);
  if (!verdict || !sameJson(attemptFor(view, verdict, decision, decider), entry))
    return fault('unsupported-attempt', 'the evidence does not call for this request.');
  const gate = closedWriteGate(view, verdict, at, decider);
  return gate && fault('unsupported-attempt', `this attempt should have waited. ${gate.detail}`);
}

export function checkOutcome(
  view: View,
  { entry, position }: RecordOf<'outcome' | 'write-outcome'>,
): Mismatch | null {
  if (isStillOpen(view, { ...entry, position: entry.attempt })) return null;
  return {
    type: 'outcome-without-attempt',
    position,
    uid: entry.uid,
    message: `Record ${entry.attempt} is not an open attempt on ${entry.uid}.`,
  };
}

export function checkRestore(view: View, { entry, position }: RecordOf<'restore-attempt'>): Mismatch | null {
  const obstacle = obstacleToRestore(view, entry.uid);
  return obstacle === null
    ? null
    : {
        type: 'unsupported-attempt',
        position,
        uid: entry.uid,
        message: `${describeObject(entry)} should not have been restored. ${obstacle}`,
      };
}

export function checkApproval(view: View, { entry, position }: RecordOf<'approval'>): Mismatch | null {
  const stray = entry.holds.find((shown) => !standingHold(view, shown));
  if (!stray) return null;
  const message = `Record ${stray.decision} is not a standing hold on ${stray.uid} that can be approved.`;
  return { type: 'unsupported-approval', position, uid: stray.uid, message };
}
