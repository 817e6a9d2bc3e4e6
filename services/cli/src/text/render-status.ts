import { compact, describeObject, formatDuration, joinKind } from '@sexton/model';
import { fromRef, type Status } from '@sexton/queries';
import { counted, type Lines, listing, paragraphs, table } from './output.ts';
import { renderManifests } from './render-manifests.ts';

export function renderStatus(status: Status): Lines {
  const { healthy, paused, problems, notices, rules, kinds, rbac } = status;
  const ruleRows = rules.map(
    ({ name, mode, version, source, kinds, problem, removed, budget, hidesClusterRule }) => [
      name,
      problem ? 'invalid' : removed ? 'removed' : (mode ?? ''),
      budget?.tripped ? 'tripped' : budget ? `${budget.used}/${budget.max} in ${budget.per}` : '',
      `#${version}`,
      hidesClusterRule ? `${source}, hiding one of its name in the cluster` : source,
      kinds.join(', '),
    ],
  );
  const waitingRows = status.generation.waiting.map((each) => [
    describeObject(fromRef(each)),
    each.since,
    each.detail,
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
        ? `Healthy${paused ? ', and paused' : ''}${notices.some(({ code }) => code === 'exported') ? ', when it was exported' : ''}.`
        : `Not healthy: ${counted(problems.length, 'problem')}.`,
    ],
    ...[...problems, ...notices].map(({ code, message, next }) => [
      `  ${code}: ${message}`,
      `  Next: ${next}`,
    ]),
    table(overview(status)),
    listing(['RULE', 'MODE', 'BUDGET', 'VERSION', 'SOURCE', 'KINDS'], ruleRows),
    listing(['WAITING TRIGGER', 'SINCE', 'CAUSE'], waitingRows),
    listing(['KIND', 'STATE', 'AGE', 'REASON'], kindRows),
    rbac.length > 0 && ['# This grants what Sexton lacks:', ...renderManifests(rbac)],
  );
}

function overview(status: Status): Lines[] {
  const { cluster, position, headHash, pruned, leaders, lag, work, open, outcomes, rules, generation } =
    status;
  const namespaces = cluster?.namespaces.map((name) =>
    cluster.missingNamespaces.includes(name) ? `${name} (which does not exist)` : name,
  );
  const limits = namespaces?.length ? `, only ${namespaces.join(', ')}` : '';
  const epoch = cluster && cluster.epoch > 1 ? `, epoch ${cluster.epoch} since ${cluster.epochAt}` : '';
  const ended = outcomes
    .filter(({ outcome }) => outcome !== 'conflict' && outcome !== 'failed')
    .map(({ outcome, count }) => ({ state: outcome, count }));
  const isRestricted = status.notices.some(({ code }) => code === 'restricted');
  return compact([
    ['Cluster', cluster ? cluster.server + limits + epoch : 'none yet'],
    cluster && cluster.ignored.length > 0 && ['Ignored', cluster.ignored.join(', ')],
    ['Log', `head ${position}:${headHash}`],
    pruned && ['Pruned', `up to ${pruned.at} (record ${pruned.position})`],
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
    ['Deletions', totals([...open, ...ended]) || 'none'],
    generation.downstreams.length > 0 && ['Generated', totals(generation.downstreams)],
    rules.length + generation.waitingCount === 0 && [
      'Rules',
      isRestricted ? 'none that you may get' : 'none, so nothing is written to the cluster',
    ],
  ]);
}

function totals(counts: readonly { state: string; count: number }[]): string {
  const sums = new Map<string, number>();
  for (const { state, count } of counts) sums.set(state, (sums.get(state) ?? 0) + count);
  return [...sums]
    .sort()
    .map(([state, count]) => `${count} ${state}`)
    .join(', ');
}

function age(seconds: number | null): string {
  return seconds === null ? '-' : seconds < 1 ? '0s' : formatDuration(seconds * 1000);
}
