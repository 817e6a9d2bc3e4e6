import { controllerNamed } from '@sexton/controllers';
import { toDecision } from '@sexton/engine';
import {
  type Decision,
  describeObject,
  differingFields,
  keyOfDecision,
  type RecordOf,
  subjectOf,
} from '@sexton/model';
import { approvableHold, type View } from '@sexton/state';
import type { Mismatch } from './report.ts';

/** Compares a recorded decision with the one that the evidence gives, if it gives one. */
export function checkDecision(
  { entry, position }: RecordOf<'decision'>,
  expected: Decision | undefined,
): Mismatch | null {
  const differing = expected ? differingFields(entry, expected) : [];
  if (expected && differing.length === 0) return null;
  const said = `${describeObject(entry.target)}: ${authorOf(entry)} is recorded as saying ${entry.action} (${entry.reason})`;
  const found = !expected
    ? 'nothing in the log calls for that decision'
    : differing.includes('action') || differing.includes('reason')
      ? `the evidence gives ${expected.action} (${expected.reason})`
      : entry.controller === 'reconcile' && differing.includes('outputDigest')
        ? 'the code returns something else. "sexton backtest --controller" shows what'
        : `the evidence gives another ${differing.join(', ')}`;
  const uid = subjectOf(entry) ?? '';
  return { type: 'unsupported-decision', position, uid, message: `${said}, but ${found}.` };
}

/** The executor decides under the log's lock: at the record before its own, and at its own time. */
export function decidedAtHead(
  view: View,
  { entry, position, at }: RecordOf<'decision'>,
): Decision | undefined {
  if (entry.basis !== position - 1 || entry.time !== at) return undefined;
  const controller = controllerNamed(entry.controller);
  return controller
    .decide(view, controller.subjectOf(entry), at, entry.decider)
    .map((verdict) => toDecision(controller, verdict, entry.basis, at, entry.decider))
    .find((decision) => keyOfDecision(decision) === keyOfDecision(entry));
}

export function missingDecision(step: number, decision: Decision): Mismatch {
  const { target, action, reason } = decision;
  const message = `${describeObject(target)}: ${authorOf(decision)} says ${action} (${reason}), and the planner did not record it.`;
  return { type: 'missing-decision', position: step, uid: subjectOf(decision) ?? '', message };
}

function authorOf(decision: Decision): string {
  if (decision.controller === 'reconcile') return `the controller ${decision.rule}`;
  if ('rule' in decision) return `the rule ${decision.rule}`;
  return 'teardown' in decision ? `the teardown #${decision.teardown}` : `the ${decision.controller}`;
}

export function checkApproval(view: View, { entry, position }: RecordOf<'approval'>): Mismatch | null {
  const stray = entry.holds.find((shown) => !approvableHold(view, shown));
  if (!stray) return null;
  const message = `Record ${stray.decision} is not a standing hold on ${stray.uid} that can be approved.`;
  return { type: 'unsupported-approval', position, uid: stray.uid, message };
}
