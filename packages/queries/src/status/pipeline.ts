import type { Snapshot } from '@sexton/engine';
import { describeOffset } from '@sexton/guards';
import {
  compact,
  elapsedMs,
  formatDuration,
  GENERATE_RULE,
  isSkewed,
  type LeaderRole,
  MAX_HEARTBEAT_AGE_MS,
  MAX_PASS_AGE_MS,
  plus,
  whenOf,
} from '@sexton/model';
import type { Row } from '@sexton/state';
import type { LogStatus } from '../log-status.ts';
import type { StatusProblem } from './report.ts';
import { nounOf } from './rule-noun.ts';

const MAX_TIMER_DELAY_MS = 30_000;

/** With no rules there is nothing to plan, and so no need for a planner. */
export function leaderProblems({ leaders, now }: LogStatus, hasRules: boolean): StatusProblem[] {
  const roles: LeaderRole[] = hasRules ? ['watcher', 'planner'] : ['watcher'];
  return roles.flatMap((role) => {
    const leader = leaders[role];
    if (leader?.state === 'running') return [];
    const silence = leader
      ? ` The last one, ${leader.process}, was heard from ${formatDuration(elapsedMs(leader.heartbeatAt, now))} ago.`
      : '';
    return leader?.state === 'stalled'
      ? {
          code: `${role}-stalled`,
          message: `The ${role} has stopped appending.${silence}`,
          next: 'Read its log, check the database, and restart it.',
        }
      : {
          code: `${role}-down`,
          message: `No ${role} is running.${silence}`,
          next: `Start "sexton run" with the ${role} role on this store. If one is up, its log says why it cannot lead: the database's disk may be full.`,
        };
  });
}

export function ruleProblems(rules: readonly Row<'rules'>[]): StatusProblem[] {
  return rules.flatMap((rule) =>
    rule.problem === null
      ? []
      : {
          code: 'rule-invalid',
          message: `The ${nounOf(rule)} ${rule.name} does nothing. ${rule.problem}`,
          next:
            rule.ruleKind === GENERATE_RULE
              ? 'Correct the rule. Deleting it as it is orphans its downstreams, whatever its onRuleDelete was.'
              : 'Correct or delete the rule.',
        },
  );
}

export function ruleFileProblems({ cluster }: LogStatus): StatusProblem[] {
  return (cluster?.ruleFileErrors ?? []).map((error) => ({
    code: 'rule-file-broken',
    message: error,
    next: 'Correct the file. Until then its last good version stays in force, and Sexton would not start on it.',
  }));
}

export async function clockProblems(
  snapshot: Snapshot,
  rules: readonly Row<'rules'>[],
): Promise<StatusProblem[]> {
  const [clock] = rules.some(({ spec, problem }) => !problem && whenOf(spec).expired)
    ? await snapshot.select('clocks')
    : [];
  if (!clock || !isSkewed(clock.offsetMs)) return [];
  const next = "Set the clock of the planner's machine, or the API server's. Until then nothing expires.";
  return [{ code: 'clock-skew', message: describeOffset(clock.offsetMs), next }];
}

/** A planner can be alive and still not be doing its job. */
export async function plannerProblems(
  snapshot: Snapshot,
  { leaders: { planner }, now }: LogStatus,
): Promise<StatusProblem[]> {
  if (planner?.state !== 'running') return [];
  const next = 'Check the load on the database and on the planner. If it is idle, restart it.';

  const [unread] = await snapshot.records({ after: planner.settledBasis, limit: 1 });
  const [overdue] = await snapshot.select('verdicts', {
    where: { wakeAt: { below: plus(now, -MAX_TIMER_DELAY_MS) } },
    orderBy: 'wakeAt',
    limit: 1,
  });
  const behindSince =
    overdue?.wakeAt ?? (unread && elapsedMs(unread.at, now) > MAX_HEARTBEAT_AGE_MS ? unread.at : null);
  return compact([
    behindSince && {
      code: 'planner-behind',
      message: `The planner is ${formatDuration(elapsedMs(behindSince, now))} behind.`,
      next,
    },
    elapsedMs(planner.passAt, now) > MAX_PASS_AGE_MS && {
      code: 'pass-overdue',
      message: `No background pass has ended since ${planner.passAt}.`,
      next,
    },
    planner.passDifferences > 0 && {
      code: 'missed-decisions',
      message: `The last background pass found ${planner.passDifferences} decision(s) that the planner had missed, and made them.`,
      next: 'Run "sexton rebuild". If the tables were sound, this is a bug: report it with the output of "sexton replay".',
    },
  ]);
}
