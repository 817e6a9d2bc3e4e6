import { compact, describeObject, formatDuration, joinKind } from '@sexton/model';
import { fromRef, type Status } from '@sexton/queries';
import { labelOf } from '@sexton/state/labels';
import { type Block, counted, firstOf, type Lines, listing, paragraphs, table } from './output.ts';
import { renderAttention, type StuckCount } from './render-attention.ts';
import { renderManifests } from './render-manifests.ts';

const MAX_KINDS_SHOWN = 10;

const KIND_STATES: Readonly<Record<string, string>> = {
  live: 'up to date',
  syncing: 'catching up',
  blind: 'not visible',
  removed: 'no longer served',
};
const labelOfKindState = (state: string): string => KIND_STATES[state] ?? state;

interface StatusOptions {
  readonly stuck?: StuckCount | undefined;
  /** Whether to list every kind, and not only those that something is wrong with. */
  readonly isWide?: boolean;
}

export function renderStatus(status: Status, { stuck, isWide = false }: StatusOptions = {}): Lines {
  const { rules, kinds, generation, rbac } = status;
  const isController = ({ kind }: Status['rules'][number]): boolean => kind === 'Controller';
  return paragraphs(
    renderAttention(status, stuck),
    listing(
      ["WAITING FOR SEXTON'S FINALIZER", 'SINCE', 'CAUSE'],
      generation.waiting.map((each) => [describeObject(fromRef(each)), each.since, each.detail]),
    ),
    !isWide && renderTroubledKinds(kinds),
    table(overview(status, isWide)),
    renderRules(
      'RULE',
      rules.filter((rule) => !isController(rule)),
    ),
    renderRules('CONTROLLER', rules.filter(isController)),
    isWide && renderKinds(kinds),
    rbac.length > 0 && ['# This grants what Sexton lacks:', ...renderManifests(rbac)],
  );
}

function renderRules(title: string, rules: Status['rules']): Lines {
  const rows = rules.map(
    ({ name, mode, version, source, kinds, problem, removed, budget, hidesClusterRule }) => [
      name,
      problem ? 'invalid' : removed ? 'removed' : (mode ?? ''),
      budget?.tripped ? 'exceeded' : budget ? `${budget.used} of ${budget.max} in ${budget.per}` : '',
      `#${version}`,
      hidesClusterRule ? `${source}, hiding one of its name in the cluster` : source,
      kinds.join(', '),
    ],
  );
  return listing([title, 'MODE', 'DELETION BUDGET', 'VERSION', 'SOURCE', 'KINDS'], rows);
}

/** With no watcher every kind is out of view, and one problem has said so. */
function renderTroubledKinds(kinds: Status['kinds']): Block {
  const troubled = kinds.filter(
    ({ state, reason }) => state !== 'live' && state !== 'removed' && reason !== 'no-watcher',
  );
  return firstOf(renderKinds(troubled), MAX_KINDS_SHOWN + 1, (rest) => `and ${rest} more`);
}

function renderKinds(kinds: Status['kinds']): Lines {
  const rows = kinds
    .toSorted((a, b) => Number(a.state === 'live') - Number(b.state === 'live'))
    .map(({ kind, group, state, ageSeconds, reason }) => [
      joinKind(kind, group),
      labelOfKindState(state),
      ageSeconds === null ? '-' : `${age(ageSeconds)} ago`,
      reason ?? '',
    ]);
  return listing(['KIND', 'STATE', 'LAST CONFIRMED', 'REASON'], rows);
}

function overview(status: Status, isWide: boolean): Lines[] {
  const {
    cluster,
    position,
    headHash,
    pruned,
    leaders,
    lag,
    work,
    open,
    outcomes,
    rules,
    generation,
    kinds,
  } = status;
  const namespaces = cluster?.namespaces.map((name) =>
    cluster.missingNamespaces.includes(name) ? `${name} (which does not exist)` : name,
  );
  const limits = namespaces?.length ? `, only ${namespaces.join(', ')}` : '';
  const epoch =
    cluster && cluster.epoch > 1 ? `, found restored to an earlier state at ${cluster.epochAt}` : '';
  const ended = outcomes
    .filter(({ outcome }) => outcome !== 'conflict' && outcome !== 'failed')
    .map(({ outcome, count }) => ({ state: outcome, count }));
  const isRestricted = status.notices.some(({ code }) => code === 'restricted');
  const kindTotals = totals(
    kinds.map(({ state }) => ({ state, count: 1 })),
    labelOfKindState,
  );
  return compact([
    ['Cluster', cluster ? cluster.server + limits + epoch : 'none yet'],
    kinds.length > 0 && ['Kinds', isWide ? kindTotals : `${kindTotals} (-o wide lists them)`],
    cluster && cluster.ignored.length > 0 && ['Ignored', cluster.ignored.join(', ')],
    ['Deletions', totals([...open, ...ended], labelOf) || 'none'],
    work.waiting > 0 && [
      'Backlog',
      `${counted(work.waiting, 'deletion is', 'deletions are')} due, the oldest for ${age(work.oldestAgeSeconds ?? 0)}`,
    ],
    generation.downstreams.length > 0 && ['Generated', totals(generation.downstreams, String)],
    rules.length + generation.waitingCount === 0 && [
      'Rules',
      isRestricted ? 'none that you may get' : 'none, so nothing is written to the cluster',
    ],
    // A planner with nothing to decide records no step, so its lag grows while all is well. A real one is a problem.
    ...leaders.map(({ role, state, process }) =>
      role === 'watcher'
        ? ['Watcher', `${state} (process ${process})`]
        : [
            'Planner',
            `${state} (process ${process})${isWide && lag.planner > 0 ? `, last caught up ${counted(lag.planner, 'record')} ago` : ''}`,
          ],
    ),
    ['Log', `last record and its hash ${position}:${headHash}`],
    pruned && ['Pruned', `up to ${pruned.at} (record ${pruned.position})`],
  ]);
}

function totals(
  counts: readonly { state: string; count: number }[],
  label: (state: string) => string,
): string {
  const sums = new Map<string, number>();
  for (const { state, count } of counts) sums.set(state, (sums.get(state) ?? 0) + count);
  return [...sums]
    .sort()
    .map(([state, count]) => `${count} ${label(state)}`)
    .join(', ');
}

function age(seconds: number): string {
  return seconds < 1 ? '0s' : formatDuration(seconds * 1000);
}
