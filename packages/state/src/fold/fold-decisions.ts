import {
  addressOf,
  type DecisionOf,
  isRetraction,
  type LogRecord,
  sameJson,
  type Verdict,
} from '@sexton/model';
import { triggerUidOf } from '../fights.ts';
import type { Row } from '../tables/tables.ts';
import { replaceRow, rowOf, type Tables } from '../tables/view.ts';
import { letGo } from './fold-generated.ts';
import { refreshDeletion } from './refresh-deletion.ts';
import { setVerdict } from './set-verdicts.ts';

export function foldCleanupDecision(tables: Tables, record: LogRecord<DecisionOf<'cleanup'>>): void {
  const verdict = record.entry;
  const { uid, namespace, resourceVersion } = verdict.target;
  const object = rowOf(tables, 'objects', uid);
  const standing = tables.rows('verdicts', uid).find(({ rule }) => rule === verdict.rule);
  // The planner works behind the head, so its decision can land after it was overtaken.
  if (!object || object.goneAt || object.terminating || verdict.basis < (standing?.basis ?? 0)) return;

  const trigger = verdict.link?.trigger;
  const {
    epoch,
    rule,
    ruleVersion,
    mode,
    action,
    reason,
    detail,
    holds,
    link,
    since,
    wakeAt,
    needsRead,
    needsList,
    radius,
    evidence,
    basis,
  } = verdict;
  const { claim, claimBasis, trip, approval, waived, attempted } = carriedOver(standing, verdict);
  // Spreading these would take ten times as long.
  const row = {
    epoch,
    rule,
    ruleVersion,
    mode,
    action,
    reason,
    detail,
    holds,
    link,
    since,
    wakeAt,
    needsRead,
    needsList,
    radius,
    evidence,
    basis,
    claim,
    claimBasis,
    trip,
    approval,
    waived,
    attempted,
    uid,
    namespace,
    resourceVersion,
    decision: record.position,
    at: record.at,
    triggerKind: trigger?.kind ?? null,
    triggerAddress: trigger ? addressOf(trigger) : null,
    triggerUid: trigger?.uid ?? null,
  };
  setVerdict(tables, uid, verdict.rule, isRetraction(verdict) ? undefined : row, record);
  if (verdict.reason === 'let-go') letGo(tables, uid);
  trackDownstream(tables, record);
  refreshDeletion(tables, uid, record);
}

type Carried = Pick<Row<'verdicts'>, 'claim' | 'claimBasis' | 'trip' | 'approval' | 'waived' | 'attempted'>;

/** An approval, a trip and an attempt concern one rule's wish to delete the object for one cause. */
function carriedOver(standing: Row<'verdicts'> | undefined, verdict: Verdict & { basis: number }): Carried {
  const { action, reason, mode, basis, evidence } = verdict;
  const isSameCause =
    action !== 'none' &&
    standing?.ruleVersion === verdict.ruleVersion &&
    standing.epoch === verdict.epoch &&
    sameJson(standing.link, verdict.link);
  const past = isSameCause ? standing : undefined;
  const { approval = null, waived = [], attempted = false } = past ?? {};
  const counts =
    mode === 'Enforce' && (action === 'wait' || action === 'delete') && approval === null && !attempted;
  return {
    claim: !counts ? null : reason === 'trigger-unseen' ? 'unsure' : 'due',
    claimBasis: past?.claim === 'due' ? past.claimBasis : basis,
    trip: past?.trip ?? evidence.find(({ role }) => role === 'budget')?.position ?? null,
    approval,
    waived,
    attempted,
  };
}

function trackDownstream(
  tables: Tables,
  { entry: { target, rule, link, reason }, at }: LogRecord<DecisionOf<'cleanup'>>,
): void {
  const { uid } = target;
  const known = tables.rows('downstreams', uid).find((row) => row.rule === rule);
  const isKnown = (row: unknown): boolean => row === known;
  if (link && reason !== 'let-go') {
    const row = {
      uid,
      rule,
      triggerUid: triggerUidOf(tables, link),
      triggerKind: link.trigger.kind,
      triggerNamespace: link.trigger.namespace,
      triggerName: link.trigger.name,
      closedAs: null,
      closedAt: null,
    };
    if (!sameJson(row, known)) replaceRow(tables, 'downstreams', uid, isKnown, row);
  } else if (known && known.closedAs === null) {
    replaceRow(tables, 'downstreams', uid, isKnown, { ...known, closedAs: 'unlinked', closedAt: at });
  }
}
