import { controllerNamed } from '@sexton/controllers';
import { type Controller, closedGateFor } from '@sexton/engine';
import {
  type Attempt,
  type Decision,
  describeObject,
  differingFields,
  isDecisionOf,
  isToAct,
  type LogRecord,
  type RecordOf,
  sameJson,
} from '@sexton/model';
import { openAttemptFor, type View } from '@sexton/state';
import type { Mismatch } from './report.ts';

const NOT_CALLED_FOR = 'at the time of this attempt, the evidence did not call for this request.';

/** An attempt needs a decision on that very version, which still called for exactly this request, and open gates. */
export function checkAttempt(
  view: View,
  { entry, position, at }: RecordOf<'attempt'>,
  previous: LogRecord | undefined,
): Mismatch | null {
  const { uid, target, decider } = entry;
  const fault = (type: Mismatch['type'], what: string): Mismatch => ({
    type,
    position,
    uid,
    message: `${describeObject(target)}: ${what}`,
  });
  const controller = controllerNamed(entry.controller);
  if (!(controller.planning?.standsBehind(view, entry) ?? followsItsDecision(controller, entry, previous)))
    return fault(
      'attempt-without-decision',
      `record ${entry.decision} is not a standing decision to ${entry.effect} this version.`,
    );

  const verdicts = controller.decide(view, controller.subjectOf(entry), at, decider);
  const verdict = verdicts.filter(isToAct).find((each) => {
    const request = controller.requestFor(view, each, decider);
    return request && differingFields(request, entry).length === 0;
  });
  if (!verdict) return fault('unsupported-attempt', NOT_CALLED_FOR);
  const gate = closedGateFor(controller, view, verdict, entry, at, decider);
  return gate && fault('unsupported-attempt', `this attempt should have waited. ${gate.detail}`);
}

/** A command commits its decision and the attempt together, so the decision is the record before. */
function followsItsDecision(
  controller: Controller,
  attempt: Attempt,
  previous: LogRecord | undefined,
): boolean {
  // The first decider recorded no decision for a restore or a release.
  if (attempt.decision === null) return attempt.decider === 1 && controller.name !== 'teardown';
  if (previous?.position !== attempt.decision || !isDecisionOf(previous.entry, controller.name)) return false;
  const about = (record: Decision | Attempt): unknown => [controller.subjectOf(record), record.target];
  return isToAct(previous.entry) && sameJson(about(previous.entry), about(attempt));
}

export function checkOutcome(view: View, { entry, position }: RecordOf<'outcome'>): Mismatch | null {
  if (openAttemptFor(view, entry)) return null;
  const message = `Record ${entry.attempt} is not an open attempt on ${entry.uid}.`;
  return { type: 'outcome-without-attempt', position, uid: entry.uid, message };
}
