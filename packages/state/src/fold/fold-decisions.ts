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
import { putRow, rowOf, type Tables, updateRow, verdictOn } from '../tables/view.ts';
import { refreshDeletion } from './refresh-deletion.ts';
import { setVerdict } from './set-verdicts.ts';

export function foldCleanupDecision(tables: Tables, record: LogRecord<DecisionOf<'cleanup'>>): void {
  const verdict = record.entry;
  const { uid, namespace, resourceVersion } = verdict.target;
  const object = rowOf(tables, 'objects', uid);
  const previous = verdictOn(tables, uid, verdict.rule);
  // The planner works behind the head, so its decision can land after it was overtaken.
  if (!object || object.goneAt || object.terminating || verdict.basis < (previous?.basis ?? 0)) return;

  const trigger = verdict.link?.trigger;
  const { claim, claimBasis, trip, approval, waived, attempted } = carriedOver(previous, verdict);
  // Spreading these would take ten times as long.
  const row = {
    epoch: verdict.epoch,
    rule: verdict.rule,
    ruleVersion: verdict.ruleVersion,
    mode: verdict.mode,
    action: verdict.action,
    reason: verdict.reason,
    detail: verdict.detail,
    holds: verdict.holds,
    link: verdict.link,
    since: verdict.since,
    wakeAt: verdict.wakeAt,
    needsRead: verdict.needsRead,
    needsList: verdict.needsList,
    radius: verdict.radius,
    evidence: verdict.evidence,
    basis: verdict.basis,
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
  if (verdict.reason === 'let-go') updateRow(tables, 'generated', uid, { ruleInstance: null });
  trackDownstream(tables, record);
  refreshDeletion(tables, uid, record);
}

type Carried = Pick<Row<'verdicts'>, 'claim' | 'claimBasis' | 'trip' | 'approval' | 'waived' | 'attempted'>;

/** An approval, a trip and an attempt carry over only while the same rule version would delete the object for the same cause. */
function carriedOver(previous: Row<'verdicts'> | undefined, verdict: Verdict & { basis: number }): Carried {
  const { action, reason, mode, basis, evidence } = verdict;
  const isSameCause =
    action !== 'none' &&
    previous?.ruleVersion === verdict.ruleVersion &&
    previous.epoch === verdict.epoch &&
    sameJson(previous.link, verdict.link);
  const past = isSameCause ? previous : undefined;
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

function trackDownstream(tables: Tables, { entry, at }: LogRecord<DecisionOf<'cleanup'>>): void {
  const { target, rule, link, reason } = entry;
  const { uid } = target;
  const known = tables.rows('downstreams', uid).find((row) => row.rule === rule);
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
    if (!sameJson(row, known)) putRow(tables, 'downstreams', row);
  } else if (known && known.closedAs === null) {
    putRow(tables, 'downstreams', { ...known, closedAs: 'unlinked', closedAt: at });
  }
}
