import { EXTERNAL_RESOURCE, latest } from '@sexton/model';
import type { DeletionState } from '../tables/rows.ts';
import type { Row } from '../tables/tables.ts';

export type DeletionStatus = Pick<
  Row<'deletions'>,
  'state' | 'reason' | 'detail' | 'rule' | 'decision' | 'owedAt'
>;

interface Facts {
  readonly object: Row<'objects'>;
  readonly verdicts: readonly Row<'verdicts'>[];
  readonly attempt: Row<'attempts'> | undefined;
}

const FINAL_STATES: readonly DeletionState[] = ['deleted', 'already-absent', 'presumed-deleted', 'observed'];

export const OPEN_STATES: readonly DeletionState[] = ['pending', 'held', 'dry-run', 'failing', 'terminating'];

export function isFinal(state: DeletionState): boolean {
  return FINAL_STATES.includes(state);
}

const GONE_BY: Readonly<Record<NonNullable<Row<'objects'>['goneEvidence']>, string>> = {
  event: 'The watch reported its deletion.',
  list: 'It was missing from a complete list.',
  'not-found': 'The API server answered NotFound for it.',
  'crd-removed': 'Its CRD was removed.',
  epoch: 'It was missing after the cluster was restored to an earlier time.',
};

const IN_FLIGHT = {
  reason: 'withdrawn-in-flight',
  detail: 'The request was on its way when the decision was withdrawn.',
};
const REMOVED_ALREADY = 'Its remove answered that it was already gone.';
const SHUTTING_DOWN = 'Kubernetes has accepted its deletion, and is not done yet.';
const TORN_DOWN = { reason: 'teardown', detail: 'A teardown had it in its plan.' };

/** The one state of an object in `deletions`, whatever the number of rules; null if it has none. */
export function deletionStateOf(facts: Facts): DeletionStatus | null {
  return endingOf(facts) ?? plannedFor(facts);
}

/** If several rules match, the verdict shown is the one closest to deletion. */
export function leadingVerdict(verdicts: readonly Row<'verdicts'>[]): Row<'verdicts'> | undefined {
  let leading: Row<'verdicts'> | undefined;
  for (const verdict of verdicts) {
    if (verdict.action === 'none' || verdict.reason === 'trigger-unseen') continue;
    const behindBy = leading ? rankOf(verdict) - rankOf(leading) : 0;
    if (!leading || behindBy < 0 || (behindBy === 0 && verdict.rule < leading.rule)) leading = verdict;
  }
  return leading;
}

const RANKS = { delete: 0, wait: 1, hold: 2, 'dry-run': 3, none: 5 } as const;

function rankOf({ action, mode }: Row<'verdicts'>): number {
  return action === 'wait' && mode === 'DryRun' ? 4 : RANKS[action];
}

function endingOf({ object, verdicts, attempt }: Facts): DeletionStatus | null {
  if (!object.goneAt && !object.terminating) return null;
  const leading = leadingVerdict(verdicts);
  const intended = leading?.mode === 'Enforce' && leading.action !== 'hold' ? leading : undefined;
  const accepted = attempt?.result === 'deleted' || attempt?.result === 'terminating';
  const involved =
    accepted || attempt?.result === null || attempt?.result === 'absent' || attempt?.unansweredVersion;
  // A rule that only meant to delete it has no part in a deletion that is under way.
  const cause = involved ? attempt : object.goneAt ? intended : undefined;
  const status = (state: DeletionState, reason: string, detail: string): DeletionStatus => ({
    state,
    reason,
    detail,
    rule: cause?.rule ?? null,
    decision: cause?.decision ?? null,
    owedAt: null,
  });
  const { reason, detail } =
    verdicts.find(({ rule, action }) => rule === cause?.rule && action === 'delete') ??
    (attempt?.teardown ? TORN_DOWN : IN_FLIGHT);

  if (attempt?.result === 'deleted' || (accepted && object.goneAt)) return status('deleted', reason, detail);
  if (attempt?.result === null) return status('pending', 'awaiting-outcome', 'A request is on its way.');
  if (!object.goneEvidence) {
    const noun = object.finalizers.length > 1 ? 'finalizers' : 'finalizer';
    return object.finalizers.length > 0
      ? status('terminating', 'finalizers', `It waits for the ${noun} ${object.finalizers.join(', ')}.`)
      : status('terminating', 'shutting-down', SHUTTING_DOWN);
  }
  if (attempt?.unansweredVersion)
    return status('presumed-deleted', 'no-reply', "It is gone, and Sexton's request has no recorded reply.");
  if (attempt?.result === 'absent')
    return status(
      'already-absent',
      'not-found',
      object.kind === EXTERNAL_RESOURCE ? REMOVED_ALREADY : GONE_BY['not-found'],
    );
  if (intended) return status('already-absent', 'gone-before-request', GONE_BY[object.goneEvidence]);
  const evidence = object.goneEvidence;
  return status('observed', evidence === 'event' ? 'watched' : 'inferred', GONE_BY[evidence]);
}

function plannedFor({ verdicts, attempt }: Facts): DeletionStatus | null {
  const leading = leadingVerdict(verdicts);
  if (!leading) return null;
  const { action, reason, detail, rule, decision } = leading;
  const said = { reason, detail, rule, decision, owedAt: null };
  if (action !== 'delete')
    return { ...said, state: action === 'hold' ? 'held' : action === 'wait' ? 'pending' : 'dry-run' };
  const owedAt = attempt?.result === null ? null : latest(leading.at, attempt?.retryAt);
  if (!attempt?.failure || attempt.teardown) return { ...said, state: 'pending', owedAt };
  return { ...said, state: 'failing', reason: attempt.failure, detail: attempt.message ?? '', owedAt };
}
