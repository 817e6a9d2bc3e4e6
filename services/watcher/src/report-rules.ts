import type { Executor, IdleBackoff, Snapshot } from '@sexton/engine';
import {
  dig,
  FINALIZER_SLOT,
  GENERATE_RULE,
  type Instant,
  type KindInfo,
  plus,
  RULE_KINDS,
  type RuleStatus,
  sameJson,
  type Target,
  targetOf,
} from '@sexton/model';
import { bodyOf, coverageOf, kindNamed, OPEN_STATES, rowOf, ruleNamed, WHOLE } from '@sexton/state';
import { statusOf } from './rule-status.ts';
import type { WatcherContext } from './watcher-context.ts';

const INTERVAL_MS = 2000;
const RETRY_MS = 30_000;

interface Report {
  readonly info: KindInfo;
  readonly target: Target;
  readonly status: RuleStatus;
}

/** Keeps the status of each rule in the cluster true. What it writes comes back to the log through the watch. */
export async function reportRules(
  { store, runtime }: WatcherContext,
  executor: Pick<Executor, 'writeRuleStatus'>,
  idleBackoff: IdleBackoff,
  signal: AbortSignal,
): Promise<void> {
  const { clock, logger } = runtime;
  // A version that was patched is soon replaced. One that is not was refused, or did not keep what it was sent.
  const retryAt = new Map<string, Instant>();
  for (; !signal.aborted; await clock.sleep(INTERVAL_MS, signal)) {
    if (!idleBackoff.isPollDue()) continue;
    const now = clock.now();
    for (const [version, at] of retryAt) if (at <= now) retryAt.delete(version);
    const reports = await store.read((snapshot) => outdated(snapshot, now));
    if (reports.length === 0) idleBackoff.foundNothing();
    for (const { info, target, status } of reports) {
      const version = `${target.uid}/${target.resourceVersion}`;
      if (retryAt.has(version)) continue;
      retryAt.set(version, plus(now, RETRY_MS));
      const reply = await executor.writeRuleStatus(info, target, status, signal);
      if (reply.type === 'failed' && !signal.aborted)
        logger.warn(
          { rule: target.name, reason: reply.reason, cause: reply.message },
          "Cannot write a rule's status.",
        );
    }
  }
}

async function outdated(snapshot: Snapshot, now: Instant): Promise<Report[]> {
  const objects = await snapshot.select('objects', { where: { kind: { in: RULE_KINDS }, goneAt: null } });
  if (objects.length === 0) return [];
  const open = await snapshot.tally('deletions', ['rule', 'state'], { state: { in: OPEN_STATES } });
  const isGenerating = objects.some(({ kind }) => kind === GENERATE_RULE);
  const wanted = isGenerating
    ? await snapshot.tally('writes', ['rule', 'state'], { slot: { above: FINALIZER_SLOT } })
    : [];
  return snapshot.evaluate((view) =>
    objects.flatMap((object) => {
      const [info, rule] = [kindNamed(view, object.kind), ruleNamed(view, object.name)];
      const isCurrent = coverageOf(view, object)?.state === 'live';
      if (!info || !rule || !isCurrent || object.terminating || rowOf(view, 'pauses', WHOLE)) return [];
      const body = bodyOf(view, object.uid);
      const among = (rows: typeof open | typeof wanted, state: string): number | undefined =>
        rows.find((row) => row.rule === rule.name && row.state === state)?.count;
      const deletions = (state: string): number =>
        among(open, state) ??
        view.rows('outcomes', rule.name).find(({ outcome }) => outcome === state)?.count ??
        0;
      const downstreams = (state: string): number => among(wanted, state) ?? 0;
      const status = statusOf({ rule, kind: object.kind, body, deletions, downstreams }, now);
      return sameJson(status, dig(body, 'status')) ? [] : { info, target: targetOf(object), status };
    }),
  );
}
