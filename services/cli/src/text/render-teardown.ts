import { remedyFor, STAGES, stageOf } from '@sexton/controllers';
import {
  DEAD_WEBHOOK,
  describeObject,
  groupBy,
  NAMED_ONLY,
  type Plan,
  type TeardownResult,
} from '@sexton/model';
import { labelOf } from '@sexton/state/labels';
import type { Ending, Preparation } from '@sexton/teardown';
import { describeRadius } from './describe.ts';
import { counted, type Lines, paragraphs, section, table } from './output.ts';
import { renderRemedy } from './render-remedy.ts';

const ENDED: Readonly<Record<TeardownResult, string>> = {
  done: 'Done',
  failed: 'Stopped, and the later stages were left alone',
  paused: 'Paused. After "sexton resume", run it again',
  'timed-out': 'Timed out, and the later stages were left alone',
  interrupted: 'Interrupted. The same command carries on',
};

const REMARKS: Readonly<Record<string, string>> = {
  extra: '(not in the input)',
  leaving: '(going already, and only waited for)',
  'crd-gone': '(no CRD defines its kind)',
  'kind-removed': '(Kubernetes no longer has its kind)',
};

/** Every object is shown, however many: it is what the person answers for. */
export function renderPlan(
  { plan: { steps, extras, dependents, leftWithFinalizers }, planInput, resumes }: Preparation,
  where: string,
): Lines {
  const stepsTo = (wanted: string): Plan['steps'] => steps.filter(({ action }) => action === wanted);
  const waves = [...groupBy(stepsTo('delete'), ({ wave }) => wave).values()];

  const kept = steps
    .filter(({ action }) => action === 'keep' || action === 'replaced')
    .map((step) => [describeObject(step), step.detail]);
  const withFinalizers = (isStranded: boolean): Lines[] =>
    leftWithFinalizers
      .filter((each) => each.isStranded === isStranded)
      .map((each) => [describeObject(each), each.finalizers.join(', ')]);
  const awaited = steps.flatMap(({ action, awaits }) => (action === 'delete' ? [] : awaits));
  const { skipLists } = planInput.protection;
  const kinds: Record<string, number> = {};
  for (const { kind } of dependents) kinds[kind] = (kinds[kind] ?? 0) + 1;

  return paragraphs(
    [
      `Teardown in ${where}.`,
      resumes && `It carries on #${resumes.position}, which ${resumes.by.username} began at ${resumes.at}.`,
    ],
    waves.flatMap((wave, index) => {
      const [{ stage }] = wave;
      const title =
        waves[index - 1]?.[0]?.stage === stage
          ? 'And when those are gone:'
          : `Stage ${stage + 1}, ${STAGES[stage]?.name}:`;
      return section(
        title,
        wave.map((step) => [
          describeObject(step),
          REMARKS[step.reason] ??
            (step.stage < stageOf(step.kind)
              ? '(moved earlier, because of a finalizer or a depends-on annotation)'
              : ''),
        ]),
      );
    }),
    dependents.length > 0 && [
      `Their dependents go with them: ${describeRadius({ kinds })}.`,
      ...dependents
        .filter(({ kind }) => NAMED_ONLY.includes(kind))
        .map((each) => `  ${describeObject(each)}`),
    ],
    section(
      'Left by an earlier run, and waited for if they still exist:',
      awaited.map((each) => [describeObject(each)]),
    ),
    section(
      'Already gone:',
      stepsTo('absent').map((step) => [describeObject(step), REMARKS[step.reason] ?? '']),
    ),
    section('Kept:', kept),
    section('These stay, and have finalizers that a kept workload removes:', withFinalizers(false)),
    section(
      'These stay, and the controller that removes their finalizers will be gone:',
      withFinalizers(true),
    ),
    section(
      'Extras, which are not in the input and would be deleted too:',
      extras.map((extra) => [describeObject(extra), `with ${extra.container}`]),
    ),
    skipLists.length > 0 &&
      `Not listed: ${skipLists.includes('*') ? 'any kind' : skipLists.join(', ')}. Sexton cannot tell if objects of those kinds would go too, are marked to be kept, or have finalizers.`,
    section(
      'Failed:',
      stepsTo('fail').map((step) => [
        step.source ?? '',
        describeObject(step),
        `${step.reason}: ${step.detail}`,
      ]),
    ),
  );
}

function labelOfOutcome(outcome: Ending['outcome']): string {
  return outcome === 'not-started' ? 'not started' : labelOf(outcome);
}

/** What went as the plan said, or stays as it said, is only counted. */
export function renderEndings(
  result: TeardownResult,
  endings: readonly Ending[],
  { position, undo }: { readonly position: number; readonly undo: string },
  { planInput, plan }: Preparation,
): Lines {
  const counts = [...groupBy(endings, ({ outcome }) => outcome)].map(
    ([outcome, alike]) => `${alike.length} ${labelOfOutcome(outcome)}`,
  );
  const keptByPlan = new Set(plan.steps.flatMap(({ action, uid }) => (action === 'keep' ? uid : [])));
  const notable = endings.filter(
    ({ outcome, reason, uid }) =>
      reason === DEAD_WEBHOOK.reason ||
      !(outcome === 'deleted' || outcome === 'already-absent' || keptByPlan.has(uid)),
  );
  const isPartial = endings.some(({ outcome }) => outcome === 'kept' || outcome === 'replaced');
  const stranded = plan.leftWithFinalizers.filter(({ isStranded }) => isStranded).length;
  const headline = result === 'done' && isPartial ? 'Partly removed' : ENDED[result];
  return paragraphs(
    table(
      notable.map((ending) => [
        labelOfOutcome(ending.outcome),
        describeObject(ending),
        ending.outcome === 'not-started' ? '' : ending.detail,
      ]),
      '  ',
    ),
    result === 'done' && renderRemedy(remedyFor(planInput, plan), plan),
    [
      result === 'done' &&
        stranded > 0 &&
        `${counted(stranded, 'object')} cannot be deleted now until someone removes the finalizers by hand.`,
      `${headline}: ${counts.join(', ')}. It is record #${position}.`,
      endings.some(({ outcome }) => outcome.endsWith('deleted') || outcome === 'terminating') &&
        `To undo it, run: ${undo}`,
    ],
  );
}
