import { attemptFor, closedWriteGate, decideWrites, toWriteDecision } from '@sexton/controllers';
import type { Appender } from '@sexton/engine';
import {
  type EntryOf,
  type Instant,
  type KindInfo,
  type ObjectName,
  type RedactedField,
  sameJson,
  sameWriteConclusion,
} from '@sexton/model';
import { kindNamed, rowOf, WHOLE, writeIn } from '@sexton/state';

/** A write whose attempt is in the log, and so may be sent. */
export interface AdmittedWrite {
  readonly type: 'admitted';
  readonly attempt: number;
  readonly at: Instant;
  readonly info: KindInfo;
  readonly entry: EntryOf<'write-attempt'>;
  readonly redactedFields: readonly RedactedField[];
}

export type WriteAdmission =
  | AdmittedWrite
  | { readonly type: 'look'; readonly name: ObjectName }
  | { readonly type: 'reread-first'; readonly target: EntryOf<'write-attempt'>['target'] }
  | { readonly type: 'nothing-owed' };

/** The only way to a create or a patch. As for a deletion, it decides again at the head of the log. */
export function admitWrite(log: Appender, uid: string, slot: string): WriteAdmission {
  const { view, now } = log;
  const known = writeIn(view, uid, slot);
  if (!known?.owedAt) return { type: 'nothing-owed' };
  const verdict = decideWrites(view, uid, now).find((each) => each.slot === slot);
  if (verdict?.action === 'look') return { type: 'look', name: verdict.target };
  const info = verdict?.action === 'write' && kindNamed(view, verdict.target.kind);
  if (!verdict || !info) return { type: 'nothing-owed' };

  const gate = closedWriteGate(view, verdict, now);
  if (gate)
    return gate.reason === 'target-unverified'
      ? { type: 'reread-first', target: verdict.target }
      : { type: 'nothing-owed' };
  // A newer version is never swapped into the old decision. It gets its own.
  const isDecided =
    sameWriteConclusion(verdict, known) &&
    sameJson([verdict.target, verdict.evidence], [known.target, known.evidence]);
  const entry = attemptFor(
    view,
    verdict,
    isDecided ? known.decision : log.add(toWriteDecision(verdict, log.position, now)),
  );
  if (!entry) return { type: 'nothing-owed' };
  const redactedFields = rowOf(view, 'cluster', WHOLE)?.redactedFields ?? [];
  return { type: 'admitted', attempt: log.add(entry), at: now, info, entry, redactedFields };
}
