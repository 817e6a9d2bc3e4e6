import { Problem } from '@sexton/model';
import type { Queries } from '@sexton/protocol';
import type { Status } from '@sexton/queries';
import { Counter, collectDefaultMetrics, Gauge, Registry } from 'prom-client';

type Sample = readonly [value: number, labels?: Record<string, string>];

interface Metric {
  readonly name: string;
  readonly help: string;
  readonly labels?: readonly string[];
  samples(status: Status): readonly Sample[];
}

const KIND_STATES = ['syncing', 'live', 'blind', 'removed'];
const RULE_OUTCOMES = ['deleted', 'already-absent', 'presumed-deleted', 'withdrawn', 'conflict', 'failed'];

export const STORE_UP = { name: 'sexton_store_up', help: '1 if this process can read the store.' };

/** Each is read from the store, so every replica reports the same, and a restart resets nothing. */
export const METRICS: readonly Metric[] = [
  { name: 'sexton_healthy', help: '1 if status finds no problem.', samples: (s) => [[Number(s.healthy)]] },
  {
    name: 'sexton_problem',
    help: '1 for each kind of problem that status finds.',
    labels: ['code'],
    samples: (s) => [...new Set(s.problems.map(({ code }) => code))].map((code) => [1, { code }]),
  },
  {
    name: 'sexton_notice',
    help: '1 for each kind of notice in status, which is something that waits for a person.',
    labels: ['code'],
    samples: (s) => [...new Set(s.notices.map(({ code }) => code))].map((code) => [1, { code }]),
  },
  {
    name: 'sexton_paused',
    help: '1 while all writes are paused.',
    samples: (s) => [[Number(s.paused !== null)]],
  },
  {
    name: 'sexton_rule_tripped',
    help: '1 while a rule is over its budget, and waits for an approval.',
    labels: ['rule'],
    samples: (s) => s.rules.map(({ name, budget }) => [Number(budget?.tripped ?? false), { rule: name }]),
  },
  { name: 'sexton_log_position', help: 'The position of the last record.', samples: (s) => [[s.position]] },
  {
    name: 'sexton_epoch',
    help: 'One more than the number of times that etcd was seen to be restored.',
    samples: (s) => [[s.cluster?.epoch ?? 1]],
  },
  {
    name: 'sexton_kind_state',
    help: '1 for the state that a watched kind is in.',
    labels: ['group', 'kind', 'state'],
    samples: (s) =>
      s.kinds.flatMap(({ group, kind, state }) =>
        KIND_STATES.map((each): Sample => [Number(each === state), { group, kind, state: each }]),
      ),
  },
  {
    name: 'sexton_kind_age_seconds',
    help: 'How long ago the view of a kind was last known to be current.',
    labels: ['group', 'kind'],
    samples: (s) =>
      s.kinds.flatMap(({ group, kind, ageSeconds }): Sample[] =>
        ageSeconds === null ? [] : [[ageSeconds, { group, kind }]],
      ),
  },
  {
    name: 'sexton_leader_up',
    help: '1 if a process is running the role.',
    labels: ['role'],
    samples: (s) =>
      ['watcher', 'planner'].map((role) => [
        Number(s.leaders.some((each) => each.role === role && each.state === 'running')),
        { role },
      ]),
  },
  {
    name: 'sexton_projection_lag_records',
    help: 'Records not yet in the projections. It is 0, as they commit with the log.',
    samples: (s) => [[s.lag.projections]],
  },
  {
    name: 'sexton_planner_lag_records',
    help: 'Records since the planner last had nothing left to decide. An idle planner notes that every 30 s.',
    samples: (s) => [[s.lag.planner]],
  },
  {
    name: 'sexton_work_waiting',
    help: 'Deletions that are due and not being attempted.',
    samples: (s) => [[s.work.waiting]],
  },
  {
    name: 'sexton_work_oldest_age_seconds',
    help: 'How long the oldest waiting deletion has been due.',
    samples: (s) => [[s.work.oldestAgeSeconds ?? 0]],
  },
  {
    name: 'sexton_deletions_open',
    help: 'Objects whose deletion is not over, by rule and state.',
    labels: ['rule', 'state'],
    samples: (s) => s.open.map(({ rule, state, count }) => [count, { rule: rule ?? '', state }]),
  },
  {
    name: 'sexton_generated',
    help: 'What the GenerateRules want, by rule and state.',
    labels: ['rule', 'state'],
    samples: (s) => s.generation.downstreams.map(({ rule, state, count }) => [count, { rule, state }]),
  },
  {
    name: 'sexton_triggers_waiting',
    help: "Triggers that wait for Sexton's finalizer to come off.",
    samples: (s) => [[s.generation.waitingCount]],
  },
  {
    name: 'sexton_outcomes_total',
    help: 'Outcomes since the log began: deleted, already-absent, presumed-deleted, observed and withdrawn, and for attempts, conflict and failed.',
    labels: ['rule', 'outcome'],
    // A series that starts at zero lets increase() see its first event.
    samples: (s) => [
      ...s.rules.flatMap(({ name }) => RULE_OUTCOMES.map((outcome): Sample => [0, { rule: name, outcome }])),
      ...s.outcomes.map(({ rule, outcome, count }): Sample => [count, { rule: rule ?? '', outcome }]),
    ],
  },
];

export function createMetrics(queries: Queries): { contentType: string; render(): Promise<string> } {
  const processMetrics = createProcessMetrics();
  return {
    contentType: processMetrics.contentType,
    async render() {
      const status = await queries
        .status()
        .catch((error: unknown) => (error instanceof Problem ? null : Promise.reject(error)));
      const registry = new Registry();
      register(registry, STORE_UP, [[Number(status !== null)]]);
      for (const metric of METRICS) {
        if (status) register(registry, metric, metric.samples(status));
        else if (metric.name === 'sexton_healthy') register(registry, metric, [[0]]);
      }
      return Registry.merge([registry, processMetrics]).metrics();
    },
  };
}

/**
 * The library's default metrics, without the percentiles of event loop lag. Those wake the process a hundred times a
 * second, a third of an idle Sexton's cost. The lag at the time of a scrape is still reported.
 */
function createProcessMetrics(): Registry {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 60_000 });
  for (const { name } of registry.getMetricsAsArray())
    if (/^nodejs_eventloop_lag_\w+_seconds$/.test(name)) registry.removeSingleMetric(name);
  return registry;
}

function register(
  registry: Registry,
  { name, help, labels: labelNames = [] }: Omit<Metric, 'samples'>,
  samples: readonly Sample[],
): void {
  const config = { name, help, labelNames, registers: [registry] };
  const metric = name.endsWith('_total') ? new Counter(config) : new Gauge(config);
  for (const [value, labels = {}] of samples) metric.inc(labels, value);
}
