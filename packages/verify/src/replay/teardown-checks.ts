import {
  holdsOn,
  isWebhookConfiguration,
  objectsOfWave,
  planTeardown,
  remainingBefore,
} from '@sexton/controllers';
import { isContainer } from '@sexton/guards';
import { describeObject, type Plan, type RecordOf, sameJson } from '@sexton/model';
import { stepsOf, teardownAt, type View } from '@sexton/state';
import { type Mismatch, unsupported } from './report.ts';

/** Replay does not compare `detail`, so that its wording can improve. */
function withoutWords<Item extends { readonly detail: string }>(items: readonly Item[]): unknown[] {
  return items.map(({ detail: _, ...rest }) => rest);
}

export function checkPlan({ entry, position }: RecordOf<'teardown'>): Mismatch | null {
  const essence = ({ steps, ...rest }: Plan): unknown => [withoutWords(steps), rest];
  if (!sameJson(essence(planTeardown(entry.survey, entry.decider)), essence(entry.plan)))
    return unsupported(position, 'What the teardown found gives another plan.');
  const hasFailures = entry.plan.steps.some(({ action }) => action === 'fail');
  return hasFailures ? unsupported(position, 'The teardown began though its plan had failures.') : null;
}

export function checkWave(view: View, { entry, position }: RecordOf<'teardown-wave'>): Mismatch | null {
  const { teardown, wave, lookAround: relisting, deadWebhooks } = entry;
  const fault = (message: string): Mismatch => unsupported(position, message);
  const remaining = remainingBefore(view, teardown, wave);
  if (remaining) return fault(`The teardown went on before ${describeObject(remaining)} was gone.`);
  if (deadWebhooks.length > 0) {
    const isWebhook = (uid: string): boolean =>
      stepsOf(view, teardown).some((step) => step.uid === uid && isWebhookConfiguration(step));
    if (teardownAt(view, teardown)?.wave !== wave || !deadWebhooks.every(isWebhook))
      return fault('The teardown took an object out of its order, and not as a webhook that held a wave up.');
  }
  if (!relisting) {
    const isFirst = teardownAt(view, teardown)?.wave !== wave;
    return isFirst && objectsOfWave(view, teardown, wave).some(isContainer)
      ? fault('The teardown came to a Namespace or a CRD without listing it again.')
      : null;
  }
  const holds = holdsOn(view, teardown, wave, relisting.surroundings);
  return sameJson(withoutWords(holds), withoutWords(relisting.holds))
    ? null
    : fault('What the teardown listed holds other objects back.');
}
