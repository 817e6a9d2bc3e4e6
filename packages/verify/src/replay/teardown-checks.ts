import {
  decideStep,
  holdsOn,
  isWebhookConfiguration,
  needsLookAround,
  objectsOfWave,
  planTeardown,
  remainingBefore,
} from '@sexton/controllers';
import { isContainer } from '@sexton/guards';
import { describeObject, type LogRecord, type Plan, type RecordOf, sameJson } from '@sexton/model';
import { rowOf, stepsOf, teardownAt, type View } from '@sexton/state';
import type { Mismatch } from './report.ts';

/** The wording can improve. */
function withoutWords<Item extends { readonly detail: string }>(items: readonly Item[]): unknown[] {
  return items.map(({ detail: _, ...rest }) => rest);
}

export function checkPlan({ entry, position }: RecordOf<'teardown'>): Mismatch | null {
  const essence = ({ steps, ...rest }: Plan): unknown => [withoutWords(steps), rest];
  const fault = !sameJson(essence(planTeardown(entry.survey, entry.decider)), essence(entry.plan))
    ? 'What the teardown found gives another plan.'
    : entry.plan.steps.some(({ action }) => action === 'fail') &&
      'The teardown began though its plan had failures.';
  return fault ? { type: 'unsupported-decision', position, message: fault } : null;
}

export function checkWave(
  view: View,
  { entry: { decider, teardown, wave, lookAround, deadWebhooks }, position }: RecordOf<'teardown-wave'>,
): Mismatch | null {
  const fault = (message: string): Mismatch => ({ type: 'unsupported-decision', position, message });
  const remaining = remainingBefore(view, teardown, wave);
  if (remaining) return fault(`The teardown went on before ${describeObject(remaining)} was gone.`);
  if (deadWebhooks.length > 0) {
    const isWebhook = (uid: string): boolean =>
      stepsOf(view, teardown).some((step) => step.uid === uid && isWebhookConfiguration(step));
    if (teardownAt(view, teardown)?.wave !== wave || !deadWebhooks.every(isWebhook))
      return fault('The teardown took an object out of its order, and not as a webhook that held a wave up.');
  }
  if (!lookAround) {
    const isFirst = teardownAt(view, teardown)?.wave !== wave;
    return isFirst && objectsOfWave(view, teardown, wave).some(isContainer)
      ? fault('The teardown came to a Namespace or a CRD without listing it again.')
      : null;
  }
  const holds = holdsOn(view, teardown, wave, lookAround.surroundings, decider);
  return sameJson(withoutWords(holds), withoutWords(lookAround.holds))
    ? null
    : fault('What the teardown listed holds other objects back.');
}

export function checkStepDecision(
  view: View,
  { entry, position }: RecordOf<'teardown-decision'>,
): Mismatch | null {
  const { decider, teardown, target, action, reason } = entry;
  const verdict = decideStep(view, teardown, target.uid, decider);
  if (verdict && sameJson([verdict.action, verdict.reason, verdict.target], [action, reason, target]))
    return null;
  const found = verdict
    ? `the evidence gives ${verdict.action} (${verdict.reason}) at version ${verdict.target.resourceVersion}`
    : 'nothing in its plan calls for that now';
  const message = `${describeObject(target)}: the teardown #${teardown} is recorded as saying ${action} (${reason}), but ${found}.`;
  return { type: 'unsupported-decision', position, uid: target.uid, message };
}

/** A teardown commits its decision and the attempt together, so the decision is the record before. */
export function checkStepAttempt(
  view: View,
  { entry, position, at }: RecordOf<'attempt'>,
  before: LogRecord | undefined,
): Mismatch | null {
  const { target, teardown } = entry;
  const fault = (type: Mismatch['type'], what: string): Mismatch => ({
    type,
    position,
    uid: target.uid,
    message: `${describeObject(target)}: ${what}`,
  });
  const decision =
    before?.position === entry.decision && before.entry.type === 'teardown-decision'
      ? before.entry
      : undefined;
  if (decision?.action !== 'delete' || decision.teardown !== teardown || !sameJson(decision.target, target))
    return fault(
      'attempt-without-decision',
      `record ${entry.decision} is not this teardown's decision to delete this version.`,
    );
  const isEarly =
    rowOf(view, 'attempts', target.uid)?.result === null || needsLookAround(view, decision.teardown, at);
  return isEarly
    ? fault('unsupported-attempt', 'this attempt should have waited, for another or for fresh lists.')
    : null;
}
