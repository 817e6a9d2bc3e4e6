import type { Clock, Snapshot, StoreReader } from '@sexton/engine';
import {
  compact,
  controllerIn,
  elapsedMs,
  type Instant,
  NAMESPACE,
  pauseFor,
  RULE_KINDS,
  splitKind,
} from '@sexton/model';
import { budgetOf, committed, isActive, OPEN_STATES, objectNamed, type Row, type View } from '@sexton/state';
import { describeExport } from '../caveats.ts';
import { type LogStatus, readWithStatus } from '../log-status.ts';
import { generationStatus } from './generation.ts';
import { kindProblems, kindStatuses } from './kinds.ts';
import { noticesOf } from './notices.ts';
import { notificationProblems } from './notifications.ts';
import {
  clockProblems,
  leaderProblems,
  plannerProblems,
  ruleFileProblems,
  ruleProblems,
} from './pipeline.ts';
import { grantsFor } from './rbac.ts';
import { failingReads, readProblem } from './reads.ts';
import type { Status } from './report.ts';
import { waitingWork, workProblems } from './work.ts';

/** Whether Sexton can be trusted right now, and if not, what to do. It is healthy when it has no problem. */
export async function readStatus(store: StoreReader, clock: Clock): Promise<Status> {
  const writeFault = await store.writeFault();
  const rollback = await store.continuity?.findRollback();
  return readWithStatus(store, clock, async (snapshot, logStatus) => {
    const { now, cluster, leaders } = logStatus;
    const open = await snapshot.tally('deletions', ['rule', 'state'], { state: { in: OPEN_STATES } });
    const rules = (await snapshot.select('rules', { orderBy: 'name' })).filter(
      ({ name, removed }) => !removed || open.some(({ rule }) => rule === name),
    );
    const generating = await generationStatus(snapshot, now);
    const kinds = kindStatuses(logStatus, await snapshot.cursors());
    const work = await waitingWork(snapshot, now);
    const reads = await failingReads(snapshot, logStatus);
    const isLimited = (cluster?.namespaces.length ?? 0) > 0;
    const refusals = [
      ...logStatus.coverage,
      ...reads.map((read) => ({ ...read, namespace: isLimited ? read.namespace : '' })),
    ];
    const problems = compact([
      writeFault && {
        code: 'store-unwritable',
        message: writeFault,
        next: 'Free disk space, or make the database writable. Until then nothing is deleted.',
      },
      // No process can lead on a store that takes no appends, and starting another would not help.
      ...(writeFault ? [] : leaderProblems(logStatus, rules.length + generating.generation.waitingCount > 0)),
      ...kindProblems(logStatus, kinds),
      ...reads.map(readProblem),
      ...ruleProblems(rules),
      ...ruleFileProblems(logStatus),
      ...(await clockProblems(snapshot, rules)),
      ...(await plannerProblems(snapshot, logStatus)),
      ...(await workProblems(snapshot, now, work.oldest)),
      ...generating.problems,
      ...(await notificationProblems(snapshot)),
    ]);
    // The next append records the pause. After a promotion, a running process may yet show that nothing was lost.
    const [pause] =
      rollback && rollback !== 'promoted'
        ? [{ ...pauseFor(rollback), at: now }]
        : await snapshot.select('pauses');
    const leading = compact([leaders.watcher, leaders.planner]);
    const outcomes = await snapshot.select('outcomes', { orderBy: 'rule' });
    return {
      healthy: problems.length === 0,
      paused: pause ? { at: pause.at, by: pause.by, note: pause.note } : null,
      at: now,
      position: snapshot.head.position,
      headHash: snapshot.head.hash,
      pruned: logStatus.cut ? { position: logStatus.cut.position, at: logStatus.cut.at } : null,
      cluster: cluster
        ? {
            server: cluster.server,
            uid: cluster.uid,
            epoch: cluster.epoch,
            epochAt: cluster.epochAt,
            namespaces: cluster.namespaces,
            missingNamespaces: await missingNamespaces(snapshot, logStatus),
            ignored: [...logStatus.ignored],
          }
        : null,
      leaders: leading.map(({ role, state, process, heartbeatAt }) => ({
        role,
        state,
        process,
        heartbeatAt,
      })),
      lag: { projections: 0, planner: snapshot.head.position - (leaders.planner?.settledBasis ?? 0) },
      work: {
        waiting: work.count,
        oldestAgeSeconds: work.oldest?.owedAt ? elapsedMs(work.oldest.owedAt, now) / 1000 : null,
      },
      open,
      dryRunRules: rules.flatMap(({ name, spec }) => (spec?.mode === 'Enforce' ? [] : name)),
      outcomes: outcomes.map(({ rule, outcome, count }) => ({ rule: rule || null, outcome, count })),
      rules: await snapshot.evaluate((view) => rules.map((rule) => ruleStatusOf(view, rule, now))),
      generation: generating.generation,
      kinds,
      problems,
      notices: compact([
        logStatus.isExported && {
          code: 'exported',
          message: describeExport(now),
          next: 'For the present, ask the store that it came from.',
        },
        ...(await noticesOf(snapshot, pause, rules)),
        ...generating.notices,
      ]),
      rbac: grantsFor(refusals, await snapshot.select('kinds')),
    };
  });
}

function ruleStatusOf(view: View, rule: Row<'rules'>, now: Instant): Status['rules'][number] {
  const { name, ruleKind, removed, version, source, spec, kinds, problem, trip } = rule;
  return {
    name,
    kind: controllerIn(spec) ? 'Controller' : splitKind(ruleKind).name,
    removed,
    version,
    source,
    mode: spec?.mode ?? null,
    kinds,
    problem,
    budget: isActive(rule)
      ? { ...rule.spec.budget, used: committed(budgetOf(view, rule, now)), tripped: trip !== null }
      : null,
    hidesClusterRule: RULE_KINDS.some(
      (kind) =>
        (source === 'file' || kind !== ruleKind) &&
        objectNamed(view, { kind, namespace: '', name })?.goneAt === null,
    ),
  };
}

/** A name in --namespaces that no Namespace has is either a typo or yet to come. */
async function missingNamespaces(snapshot: Snapshot, { cluster, coverage }: LogStatus): Promise<string[]> {
  if (!cluster || !coverage.some(({ kind, state }) => kind === NAMESPACE && state === 'live')) return [];
  return snapshot.evaluate((view) =>
    cluster.namespaces.filter(
      (name) => objectNamed(view, { kind: NAMESPACE, namespace: '', name })?.goneAt !== null,
    ),
  );
}
