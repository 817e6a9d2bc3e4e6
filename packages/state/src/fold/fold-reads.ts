import { addressOf, isSkewed, type RecordOf, requestAddress, requestId } from '@sexton/model';
import { epochOf, putRow, rowOf, type Tables, WHOLE } from '../tables/view.ts';
import { settleCreations } from './fold-generated.ts';

export function foldRead(tables: Tables, record: RecordOf<'read'>): void {
  const { entry, position, at } = record;
  settleCreations(tables, record);
  const { type: _, failure, ...read } = entry;
  const address = addressOf(read);
  // Of two reads that overlapped, the one that began later knows more.
  if (read.basis < (rowOf(tables, 'reads', address)?.basis ?? 0)) return;
  tables.set('reads', address, [
    { ...read, address, position, at, failure: failure?.reason ?? null, message: failure?.message ?? null },
  ]);
}

export function foldLists(tables: Tables, { entry, position, at }: RecordOf<'listed'>): void {
  const { namespace, startedAt } = entry;
  for (const list of entry.lists) {
    const known = tables.rows('lists', namespace).find(({ kind }) => kind === list.kind);
    if (known && known.startedAt > startedAt) continue;
    putRow(tables, 'lists', { ...list, namespace, epoch: epochOf(tables), position, startedAt, at });
  }
}

export function foldClock(tables: Tables, { entry, position }: RecordOf<'clock'>): void {
  const { askedAt: at, offsetMs } = entry;
  const last = rowOf(tables, 'clocks', WHOLE);
  const changedPosition =
    last && isSkewed(last.offsetMs) === isSkewed(offsetMs) ? last.changedPosition : position;
  tables.set('clocks', WHOLE, [{ position, at, offsetMs, changedPosition }]);
}

export function foldAudit(tables: Tables, { entry, position }: RecordOf<'audit'>): void {
  const { type: _, ...request } = entry;
  const id = requestId(request);
  tables.set('audits', id, [{ id, address: requestAddress(request), position, ...request }]);
}
