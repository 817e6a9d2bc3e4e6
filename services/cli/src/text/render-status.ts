import type { Status } from '@sexton/audit';
import { formatDuration, joinKind } from '@sexton/core';
import { counted, type Lines, paragraphs, table } from './output.ts';
import { renderManifests } from './render-manifests.ts';

export function renderStatus(status: Status): Lines {
  const { healthy, paused, problems, notices, rules, kinds, rbac } = status;
  const ruleRows = rules.map(({ name, mode, version, source, kinds, problem, budget, hidesClusterRule }) => [
    name,
    problem ? 'invalid' : (mode ?? ''),
    budget?.tripped ? 'tripped' : budget ? `${budget.used}/${budget.max} in ${budget.per}` : '',
    `#${version}`,
    hidesClusterRule ? 'file, hiding the one in the cluster' : source,
    kinds.join(', '),
  ]);
  const kindRows = kinds
    .toSorted((a, b) => Number(a.state === 'live') - Number(b.state === 'live'))
    .map(({ kind, group, state, ageSeconds, reason }) => [
      joinKind(kind, group),
      state,
      age(ageSeconds),
      reason ?? '',
    ]);
  return paragraphs(
    [
      healthy
        ? `Healthy${paused ? ', and paused' : ''}.`
        : `Not healthy: ${counted(problems.length, 'problem')}.`,
    ],
    ...[...problems, ...notices].map(({ code, message, next }) => [
      `  ${code}: ${message}`,
      `  Next: ${next}`,
    ]),
    table(overview(status)),
    rules.length > 0 ? table([['RULE', 'MODE', 'BUDGET', 'VERSION', 'SOURCE', 'KINDS'], ...ruleRows]) : [],
    kinds.length > 0 ? table([['KIND', 'STATE', 'AGE', 'REASON'], ...kindRows]) : [],
    rbac.length > 0 ? ['# This grants what Sexton lacks:', ...renderManifests(rbac)] : [],
  );
}

function overview({
  cluster,
  position,
  headHash,
  leaders,
  lag,
  work,
  open,
  outcomes,
  rules,
}: Status): Lines[] {
  const namespaces = cluster?.namespaces.map((name) =>
    cluster.missingNamespaces.includes(name) ? `${name} (which does not exist)` : name,
  );
  const limits = namespaces?.length ? `, only ${namespaces.join(', ')}` : '';
  const epoch = cluster && cluster.epoch > 1 ? `, epoch ${cluster.epoch} since ${cluster.epochAt}` : '';
  const totals = new Map<string, number>();
  for (const each of [...open, ...outcomes]) {
    const name = 'state' in each ? each.state : each.outcome;
    if (name !== 'conflict' && name !== 'failed') totals.set(name, (totals.get(name) ?? 0) + each.count);
  }
  return [
    ['Cluster', cluster ? cluster.server + limits + epoch : 'none yet'],
    ['Log', `${counted(position, 'record')}, head ${headHash}`],
    ...leaders.map(({ role, state, process }) => [
      role === 'watcher' ? 'Watcher' : 'Planner',
      `${state}, ${process}`,
    ]),
    [
      'Lag',
      `projections ${counted(lag.projections, 'record')}; ${counted(lag.planner, 'record')} since the planner last settled`,
    ],
    [
      'Work',
      work.waiting === 0
        ? 'none waiting'
        : `${work.waiting} waiting, the oldest for ${age(work.oldestAgeSeconds)}`,
    ],
    [
      'Deletions',
      [...totals]
        .sort()
        .map(([name, count]) => `${count} ${name}`)
        .join(', ') || 'none',
    ],
    ...(rules.length === 0 ? [['Rules', 'none, so nothing is written to the cluster']] : []),
  ];
}

function age(seconds: number | null): string {
  return seconds === null ? '-' : seconds < 1 ? '0s' : formatDuration(seconds * 1000);
}
