import {
  dig,
  digText,
  GENERATE_RULE,
  type Instant,
  type Json,
  type Kind,
  type RuleCondition,
  type RuleStatus,
  splitKind,
} from '@sexton/model';
import type { Row, WriteState } from '@sexton/state';

export interface RuleStanding {
  /** The rule in force under this name. */
  readonly rule: Row<'rules'>;
  /** The custom resource's kind, and its body as the log last saw it. */
  readonly kind: Kind;
  readonly body: Json | undefined;
  /** How many of the rule's objects are in a state of deletion, or have come to it. */
  deletions(state: string): number;
  downstreams(state: WriteState): number;
}

type Claim = Pick<RuleCondition, 'type' | 'status' | 'reason' | 'message'>;

/** The status that a rule in the cluster should have. */
export function statusOf(
  { rule, kind, body, deletions, downstreams }: RuleStanding,
  now: Instant,
): RuleStatus {
  const isHidden = rule.source === 'file' || rule.ruleKind !== kind;
  const observedGeneration = Number(dig(body, 'metadata', 'generation') ?? 0);
  const written = dig(body, 'status', 'conditions');
  const conditions = [readiness(rule, isHidden), budget(rule, isHidden)].map((claim) => {
    const same = (Array.isArray(written) ? written : []).find(
      (each) => digText(each, 'type') === claim.type && digText(each, 'status') === claim.status,
    );
    const lastTransitionTime = digText(same, 'lastTransitionTime') ?? now.replace(/\.\d+/, '');
    return { ...claim, observedGeneration, lastTransitionTime };
  });
  const own = (state: string): number => (isHidden ? 0 : deletions(state));
  const counts = {
    pending: own('pending'),
    dryRun: own('dry-run'),
    held: own('held'),
    failing: own('failing'),
    terminating: own('terminating'),
    deleted: own('deleted') + own('presumed-deleted'),
    alreadyAbsent: own('already-absent'),
  };
  if (kind !== GENERATE_RULE) return { observedGeneration, conditions, counts };
  const wanted = (state: WriteState): number => (isHidden ? 0 : downstreams(state));
  const generated = {
    inPlace: wanted('in-place'),
    pending: wanted('pending'),
    dryRun: wanted('dry-run'),
    held: wanted('held'),
    failing: wanted('failing'),
  };
  return { observedGeneration, conditions, counts, generated };
}

function readiness({ source, origin, ruleKind, problem, spec }: Row<'rules'>, isHidden: boolean): Claim {
  const type = 'Ready';
  if (isHidden) {
    const other =
      source === 'file' ? `A rule of this name in ${origin}` : `The ${splitKind(ruleKind).name} of this name`;
    return { type, status: 'False', reason: 'Hidden', message: `${other} takes its place.` };
  }
  if (problem !== null) return { type, status: 'False', reason: 'Invalid', message: problem };
  if (spec?.mode === 'Enforce')
    return { type, status: 'True', reason: 'Enforcing', message: 'Sexton does what this rule says.' };
  const message = 'Sexton records what it would do under this rule, and does none of it.';
  return { type, status: 'True', reason: 'DryRun', message };
}

function budget({ name, trip }: Row<'rules'>, isHidden: boolean): Claim {
  const type = 'Tripped';
  if (isHidden || trip === null)
    return { type, status: 'False', reason: 'WithinBudget', message: 'The rule is within its budget.' };
  const message = `Its deletions are held. Run "sexton approve --rule ${name}".`;
  return { type, status: 'True', reason: 'OverBudget', message };
}
