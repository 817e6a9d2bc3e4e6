import {
  decodeRecord,
  type EntryType,
  isRecordOf,
  type RecordOf,
  type StoredRecord,
  storedTypesOf,
} from '@sexton/model';
import type { RecordQuery, RecordSource } from '../ports/store.ts';

/** The records of one type, under whichever names the releases that wrote them stored it. */
export async function recordsOfType<Type extends EntryType>(
  source: RecordSource,
  type: Type,
  query: Omit<RecordQuery, 'type' | 'positions'>,
): Promise<RecordOf<Type>[]> {
  const found: StoredRecord[] = [];
  for (const stored of storedTypesOf(type)) found.push(...(await source.records({ ...query, type: stored })));
  found.sort((a, b) => (query.descending ? b.position - a.position : a.position - b.position));
  return found
    .slice(0, query.limit)
    .map(decodeRecord)
    .filter((record) => isRecordOf(record, type));
}

/** Undefined if the record is of another type, or has been pruned. */
export async function recordAt<Type extends EntryType>(
  source: RecordSource,
  position: number | null | undefined,
  type: Type,
): Promise<RecordOf<Type> | undefined> {
  const found = position ? await source.records({ positions: [position], limit: 1 }) : [];
  return found.map(decodeRecord).find((record) => isRecordOf(record, type));
}
