import {
  conditionOf,
  dig,
  digText,
  type Instant,
  type Json,
  type Kind,
  parseInstant,
  podOf,
} from '@sexton/model';
import {
  AGE,
  at,
  type Column,
  column,
  count,
  countAt,
  labelsText,
  listAt,
  NONE,
  selectorText,
  since,
  text,
  wide,
} from './column.ts';
import { POD_COLUMNS } from './pods.ts';

const containers = (name: string, field: string): Column =>
  column(name, (content) =>
    listAt(podOf({ kind: '', content }), 'spec.containers')
      .map((each) => dig(each, field))
      .join(),
  );
const TEMPLATE = wide(containers('Containers', 'name'), containers('Images', 'image'));
const templateAnd = (selector: string): Column[] => [
  ...TEMPLATE,
  ...wide(column('Selector', (object) => selectorText(at(object, selector)))),
];

const READY = column(
  'Ready',
  (object) => `${countAt(object, 'status.readyReplicas')}/${countAt(object, 'spec.replicas')}`,
);

function jobStatusOf(job: Json): string {
  const ended = ['Complete', 'Failed'].find((type) => conditionOf(job, type));
  if (!ended && at(job, 'metadata.deletionTimestamp')) return 'Terminating';
  return (
    ended ??
    ['Suspended', 'FailureTarget', 'SuccessCriteriaMet'].find((type) => conditionOf(job, type)) ??
    'Running'
  );
}

function completionsOf(job: Json): string {
  const [wanted, parallelism] = [at(job, 'spec.completions'), countAt(job, 'spec.parallelism')];
  return `${countAt(job, 'status.succeeded')}/${wanted ?? (parallelism > 1 ? `1 of ${parallelism}` : 1)}`;
}

function durationOf(job: Json, now: Instant): string {
  const start = at(job, 'status.startTime');
  return start ? since(start, parseInstant(digText(job, 'status', 'completionTime')) ?? now) : '';
}

/** Each metric's current value beside its target. */
function targetsOf(autoscaler: Json): string {
  const targets = listAt(autoscaler, 'spec.metrics').map((metric, index) => {
    const field = String(dig(metric, 'type')).replace(/^./, (letter) => letter.toLowerCase());
    const [target, current] = [
      dig(metric, field, 'target'),
      dig(listAt(autoscaler, 'status.currentMetrics')[index], field, 'current'),
    ];
    const measure =
      ['averageValue', 'averageUtilization', 'value'].find((each) => dig(target, each) !== undefined) ?? '';
    const show = (value: Json | undefined): string =>
      value === undefined ? '<unknown>' : `${value}${measure === 'averageUtilization' ? '%' : ''}`;
    const resource = digText(metric, field, 'name');
    const isAverage = measure === 'averageValue' && ['object', 'external'].includes(field);
    return `${resource ? `${resource}: ` : ''}${show(dig(current, measure))}/${show(dig(target, measure))}${isAverage ? ' (avg)' : ''}`;
  });
  return targets.length > 2
    ? `${targets.slice(0, 2).join(', ')} + ${targets.length - 2} more...`
    : targets.join(', ') || NONE;
}

export const WORKLOAD_COLUMNS: Readonly<Record<Kind, readonly Column[]>> = {
  Pod: POD_COLUMNS,
  'Deployment.apps': [
    READY,
    count('Up-to-date', 'status.updatedReplicas'),
    count('Available', 'status.availableReplicas'),
    AGE,
    ...templateAnd('spec.selector'),
  ],
  'ReplicaSet.apps': [
    count('Desired', 'spec.replicas'),
    count('Current', 'status.replicas'),
    count('Ready', 'status.readyReplicas'),
    AGE,
    ...templateAnd('spec.selector'),
  ],
  'StatefulSet.apps': [READY, AGE, ...TEMPLATE],
  'DaemonSet.apps': [
    count('Desired', 'status.desiredNumberScheduled'),
    count('Current', 'status.currentNumberScheduled'),
    count('Ready', 'status.numberReady'),
    count('Up-to-date', 'status.updatedNumberScheduled'),
    count('Available', 'status.numberAvailable'),
    column('Node Selector', (set) => labelsText(at(set, 'spec.template.spec.nodeSelector'))),
    AGE,
    ...templateAnd('spec.selector'),
  ],
  'Job.batch': [
    column('Status', jobStatusOf),
    column('Completions', completionsOf),
    column('Duration', durationOf),
    AGE,
    ...templateAnd('spec.selector'),
  ],
  'CronJob.batch': [
    text('Schedule', 'spec.schedule'),
    text('Timezone', 'spec.timeZone', NONE),
    column('Suspend', (job) => (at(job, 'spec.suspend') ? 'True' : 'False')),
    count('Active', (job) => listAt(job, 'status.active').length),
    column('Last Schedule', (job, now) =>
      at(job, 'status.lastScheduleTime') ? since(at(job, 'status.lastScheduleTime'), now) : NONE,
    ),
    AGE,
    ...templateAnd('spec.jobTemplate.spec.selector'),
  ],
  'HorizontalPodAutoscaler.autoscaling': [
    column(
      'Reference',
      (each) => `${at(each, 'spec.scaleTargetRef.kind')}/${at(each, 'spec.scaleTargetRef.name')}`,
    ),
    column('Targets', targetsOf),
    text('MinPods', 'spec.minReplicas', '<unset>'),
    count('MaxPods', 'spec.maxReplicas'),
    count('Replicas', 'status.currentReplicas'),
    AGE,
  ],
  'PodDisruptionBudget.policy': [
    text('Min Available', 'spec.minAvailable', 'N/A'),
    text('Max Unavailable', 'spec.maxUnavailable', 'N/A'),
    count('Allowed Disruptions', 'status.disruptionsAllowed'),
    AGE,
  ],
};
