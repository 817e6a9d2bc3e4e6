import {
  dig,
  digText,
  type Instant,
  type Json,
  type Row,
  type RuleCondition,
  type RuleStatus,
} from '@sexton/core';

export interface RuleStanding {
  /** The rule in force under this name. */
  readonly rule: Row<'rules'>;
  /** The custom resource, as the log last saw it. */
  readonly body: Json | undefined;
  /** How many of the rule's objects are in a state of deletion, or have come to it. */
  count(state: string): number;
}

type Claim = Pick<RuleCondition, 'type' | 'status' | 'reason' | 'message'>;

/** The status that a rule in the cluster should have. */
export function statusOf({ rule, body, count }: RuleStanding, now: Instant): RuleStatus {
  const observedGeneration = Number(dig(body, 'metadata', 'generation') ?? 0);
  const written = dig(body, 'status', 'conditions');
  const conditions = [readiness(rule), budget(rule)].map((claim) => {
    const same = (Array.isArray(written) ? written : []).find(
      (each) => digText(each, 'type') === claim.type && digText(each, 'status') === claim.status,
    );
    const lastTransitionTime = digText(same, 'lastTransitionTime') ?? now.replace(/\.\d+/, '');
    return { ...claim, observedGeneration, lastTransitionTime };
  });
  const own = (state: string): number => (rule.source === 'cluster' ? count(state) : 0);
  const counts = {
    pending: own('pending'),
    dryRun: own('dry-run'),
    held: own('held'),
    failing: own('failing'),
    terminating: own('terminating'),
    deleted: own('deleted') + own('presumed-deleted'),
    alreadyAbsent: own('already-absent'),
  };
  return { observedGeneration, conditions, counts };
}

function readiness({ source, origin, problem, spec }: Row<'rules'>): Claim {
  const type = 'Ready';
  if (source === 'file')
    return {
      type,
      status: 'False',
      reason: 'Hidden',
      message: `A rule of this name in ${origin} takes its place.`,
    };
  if (problem !== null) return { type, status: 'False', reason: 'Invalid', message: problem };
  return spec?.mode === 'Enforce'
    ? { type, status: 'True', reason: 'Enforcing', message: 'Sexton deletes what this rule finds.' }
    : {
        type,
        status: 'True',
        reason: 'DryRun',
        message: 'Sexton records what this rule finds, and deletes nothing.',
      };
}

function budget({ name, source, trip }: Row<'rules'>): Claim {
  const type = 'Tripped';
  return source === 'cluster' && trip !== null
    ? {
        type,
        status: 'True',
        reason: 'OverBudget',
        message: `Its deletions are held. Run "sexton approve --rule ${name}".`,
      }
    : { type, status: 'False', reason: 'WithinBudget', message: 'The rule is within its budget.' };
}
