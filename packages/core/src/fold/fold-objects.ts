import { sameJson } from '../json/canonical-json.ts';
import type { RecordOf } from '../log/record.ts';
import { addressOf } from '../objects/identity.ts';
import type { ObjectFacts } from '../objects/observation.ts';
import { compareVersions } from '../objects/resource-version.ts';
import { epochOf, inThisEpoch, rowOf, type Tables } from '../tables/view.ts';
import { refreshDeletion } from './refresh-deletion.ts';

export function foldObserved(tables: Tables, record: RecordOf<'observed'>): void {
  const { type: _, owners, ...facts } = record.entry;
  const { uid } = facts;
  const earlier = rowOf(tables, 'objects', uid);
  const known = inThisEpoch(tables, earlier);
  // The dead stay dead, and no object moves back, whatever arrives late.
  if (known && (known.goneAt || compareVersions(facts.resourceVersion, known.resourceVersion) === 'older'))
    return;

  tables.set('objects', uid, [
    {
      ...facts,
      // Two groups can serve one uid. It keeps the kind under which it was first seen.
      kind: known?.kind ?? facts.kind,
      // Sexton can learn of a deletion from its own request before the watch shows it.
      terminating: facts.terminating || (known?.terminating ?? false),
      epoch: epochOf(tables),
      position: record.position,
      changedAt: record.at,
      firstSeenAt: earlier?.firstSeenAt ?? record.at,
      gonePosition: null,
      goneAt: null,
      goneEvidence: null,
    },
  ]);
  tables.set('bodies', uid, record.body === null ? [] : [{ uid, body: record.body }]);
  if (!known) tables.set('names', addressOf(facts), [{ address: addressOf(facts), uid }]);
  setOwners(tables, uid, owners);
  if (known) ruleOutUnansweredAttempt(tables, record.entry);
  if (!known && (earlier?.goneAt || earlier?.terminating)) revive(tables, record);
  if (earlier || facts.terminating) refreshDeletion(tables, uid, record);
}

export function foldGone(tables: Tables, record: RecordOf<'gone'>): void {
  const { uid, evidence } = record.entry;
  const known = rowOf(tables, 'objects', uid);
  if (!known) return;
  const [gonePosition, goneAt] = [known.gonePosition ?? record.position, known.goneAt ?? record.at];
  tables.set('objects', uid, [{ ...known, gonePosition, goneAt, goneEvidence: evidence }]);
  tables.set('bodies', uid, []);
  refreshDeletion(tables, uid, record);
}

export function foldRead(tables: Tables, { entry, position, at }: RecordOf<'read'>): void {
  const { type: _, failure, ...read } = entry;
  const address = addressOf(read);
  // Of two reads that overlapped, the one that began later knows more.
  if (read.basis < (rowOf(tables, 'reads', address)?.basis ?? 0)) return;
  tables.set('reads', address, [
    { ...read, address, position, at, failure: failure?.reason ?? null, message: failure?.message ?? null },
  ]);
}

/** A restore has undone the object's deletion. The records of it stay; its state starts afresh. */
function revive(tables: Tables, { entry: { uid }, position, at }: RecordOf<'observed'>): void {
  const deletion = rowOf(tables, 'deletions', uid);
  if (!deletion) return;
  const detail = 'It exists again, because the cluster was restored to an earlier time.';
  tables.set('deletions', uid, [
    { ...deletion, state: 'withdrawn', reason: 'revived', detail, position, at, owedAt: null },
  ]);
  tables.set('verdicts', uid, []);
  tables.set('attempts', uid, []);
}

function setOwners(tables: Tables, uid: string, owners: ObjectFacts['owners']): void {
  const rows = [...new Map(owners.map((owner) => [owner.uid, owner])).values()].map((owner) => ({
    uid,
    ownerUid: owner.uid,
    ownerKind: owner.kind,
    ownerName: owner.name,
    controller: owner.controller,
  }));
  if (!sameJson(rows, tables.rows('ownership', uid))) tables.set('ownership', uid, rows);
}

/** An object that moved on intact was not deleted by a request conditional on its old version. */
function ruleOutUnansweredAttempt(tables: Tables, { uid, terminating, resourceVersion }: ObjectFacts): void {
  const attempt = rowOf(tables, 'attempts', uid);
  if (!attempt?.unansweredVersion || terminating || attempt.unansweredVersion === resourceVersion) return;
  tables.set('attempts', uid, [{ ...attempt, unansweredVersion: null }]);
}
