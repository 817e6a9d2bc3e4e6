import {
  addressOf,
  compareVersions,
  NO_REFERENCES,
  type ObjectFacts,
  POLICY_KINDS,
  parseJson,
  policyRulesOf,
  type RecordOf,
  SLOTS,
  sameJson,
} from '@sexton/model';
import { digestOfReferences } from '../references.ts';
import { clearAttempt, deleteAttemptOn } from '../slots.ts';
import type { Row } from '../tables/tables.ts';
import { epochOf, inThisEpoch, putRow, rowOf, type Tables, updateRow } from '../tables/view.ts';
import { recogniseCreation } from './fold-generated.ts';
import { setReferences } from './fold-references.ts';
import { forgetTrigger } from './fold-writes.ts';
import { refreshDeletion, setDeletion } from './refresh-deletion.ts';
import { setVerdicts } from './set-verdicts.ts';

export function foldObserved(tables: Tables, record: RecordOf<'observed'>): void {
  const facts = record.entry;
  const { uid, owners, namespace, name, resourceVersion, createdAt, finalizers, keptBy, partOf, redacted } =
    facts;
  const earlier = rowOf(tables, 'objects', uid);
  const known = inThisEpoch(tables, earlier);
  // A late event must not bring back a deleted object, or replace a newer version with an older one.
  if (known && (known.goneAt || compareVersions(facts.resourceVersion, known.resourceVersion) === 'older'))
    return;

  const hasNewOwners = setOwners(tables, uid, owners);
  const { implicitOwner, references } = facts;
  const isSameShape =
    known &&
    !hasNewOwners &&
    known.implicitOwner === implicitOwner &&
    known.keptBy === facts.keptBy &&
    known.partOf === facts.partOf;
  tables.set('objects', uid, [
    {
      uid,
      namespace,
      name,
      resourceVersion,
      createdAt,
      finalizers,
      implicitOwner,
      formerImplicitOwners: formerImplicitOwners(earlier, implicitOwner),
      keptBy,
      partOf,
      redacted,
      // Two groups can serve one uid. It keeps the kind under which it was first seen.
      kind: known?.kind ?? facts.kind,
      // Sexton can learn of a deletion from its own request before the watch shows it.
      terminating: facts.terminating || (known?.terminating ?? false),
      epoch: epochOf(tables),
      position: record.position,
      changedAt: record.at,
      shapePosition: isSameShape ? known.shapePosition : record.position,
      referencesDigest: references ? digestOfReferences(references) : (earlier?.referencesDigest ?? null),
      lastUse: earlier?.lastUse ?? null,
      lastUsePosition: earlier?.lastUsePosition ?? null,
      firstSeenAt: earlier?.firstSeenAt ?? record.at,
      leavingPosition: known?.leavingPosition ?? (facts.terminating ? record.position : null),
      gonePosition: null,
      goneAt: null,
      goneEvidence: null,
    },
  ]);
  tables.set('bodies', uid, record.body === null ? [] : [{ uid, body: record.body }]);
  if (references) setReferences(tables, facts, references, record);
  if (!known && !facts.superseded)
    tables.set('names', addressOf(facts), [{ address: addressOf(facts), uid }]);
  if (POLICY_KINDS.includes(facts.kind))
    tables.set('policies', uid, [{ uid, rules: policyRulesOf(facts.kind, parseJson(record.body ?? '')) }]);
  if (!known) {
    recogniseCreation(tables, record);
    updateRow(tables, 'generated', uid, { closedAs: null });
  }
  if (known) ruleOutUnansweredAttempt(tables, record.entry);
  if (!known && (earlier?.goneAt || earlier?.terminating)) revive(tables, record);
  if (earlier || facts.terminating) refreshDeletion(tables, uid, record);
}

export function foldGone(tables: Tables, record: RecordOf<'gone'>): void {
  const { uid, evidence } = record.entry;
  const known = rowOf(tables, 'objects', uid);
  if (!known) return;
  const [gonePosition, goneAt] = [known.gonePosition ?? record.position, known.goneAt ?? record.at];
  tables.set('objects', uid, [
    {
      ...known,
      gonePosition,
      goneAt,
      goneEvidence: evidence,
      shapePosition: gonePosition,
      referencesDigest: null,
    },
  ]);
  if (known.referencesDigest) setReferences(tables, known, NO_REFERENCES, record);
  const references = tables.rows('ownership', uid);
  const ended = references.map((row) => ({ ...row, endedAs: row.endedAs ?? ('gone' as const) }));
  if (references.some(({ endedAs }) => endedAs === null)) tables.set('ownership', uid, ended);
  tables.set('bodies', uid, []);
  updateRow(tables, 'generated', uid, { closedAs: 'gone' });
  forgetTrigger(tables, uid);
  refreshDeletion(tables, uid, record);
}

/** A restore has undone the object's deletion. The records of it stay; its state starts afresh. */
function revive(tables: Tables, record: RecordOf<'observed'>): void {
  const { position, at } = record;
  const { uid } = record.entry;
  const deletion = rowOf(tables, 'deletions', uid);
  if (!deletion) return;
  const detail = 'It exists again, because the cluster was restored to an earlier time.';
  const withdrawal = { state: 'withdrawn', reason: 'revived', detail, position, at, owedAt: null } as const;
  setDeletion(tables, { ...deletion, ...withdrawal }, record);
  setVerdicts(tables, uid, [], record);
  clearAttempt(tables, uid, SLOTS.delete);
}

/** Returns whether they have changed. A reference that is dropped stays, so that its owner can be told. */
function setOwners(tables: Tables, uid: string, owners: ObjectFacts['owners']): boolean {
  const before = tables.rows('ownership', uid);
  if (before.length + owners.length === 0) return false;
  const rows = new Map(
    before.map((row): [string, Row<'ownership'>] => [row.ownerUid, { ...row, endedAs: 'dropped' }]),
  );
  for (const { uid: ownerUid, kind: ownerKind, name: ownerName, controller } of owners)
    rows.set(ownerUid, { uid, ownerUid, ownerKind, ownerName, controller, endedAs: null });
  if (sameJson([...rows.values()], before)) return false;
  tables.set('ownership', uid, [...rows.values()]);
  return true;
}

/** As with a reference that is dropped, the owner has to be told. */
function formerImplicitOwners(earlier: Row<'objects'> | undefined, current: string | null): string[] {
  const former = earlier?.formerImplicitOwners ?? [];
  const last = earlier?.implicitOwner;
  return last && last !== current && !former.includes(last) ? [...former, last] : former;
}

/** An object that moved on intact was not deleted by a request conditional on its old version. */
function ruleOutUnansweredAttempt(tables: Tables, { uid, terminating, resourceVersion }: ObjectFacts): void {
  const attempt = deleteAttemptOn(tables, uid);
  if (!attempt?.unansweredVersion || terminating || attempt.unansweredVersion === resourceVersion) return;
  putRow(tables, 'attempts', { ...attempt, unansweredVersion: null });
}
