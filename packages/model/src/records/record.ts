import { z } from 'zod';
import { Problem } from '../problem.ts';
import type { Instant } from '../time/instant.ts';
import { type Entry, type EntryOf, type EntryType, logEntry } from './entries.ts';
import { upgradeEntry } from './upgrades.ts';

/** The schema version of the records that this build writes, and the newest that it reads. */
export const RECORD_VERSION = 2;

/** Twice as deep as any object that a record holds. Hashing what is much deeper would overflow the stack. */
export const MAX_RECORD_DEPTH = 1000;

/** Who wrote a record. */
export interface Writer {
  readonly build: string;
  readonly process: string;
}

export interface LogRecord<E extends Entry = Entry> extends Writer {
  readonly position: number;
  readonly at: Instant;
  readonly entry: E;
  /** The object, as canonical JSON, on records that saw one. */
  readonly body: string | null;
}

export type RecordOf<Type extends EntryType> = LogRecord<EntryOf<Type>>;

/** A record as it lies in a store: hashed, and not yet trusted. The schema takes whatever a damaged store may hold. */
export const storedRecord = z.object({
  position: z.int(),
  at: z.string(),
  version: z.int(),
  type: z.string(),
  subject: z.string().nullable(),
  build: z.string(),
  process: z.string(),
  data: z.unknown(),
  body: z.string().nullable(),
  hash: z.string(),
});
export type StoredRecord = Readonly<z.infer<typeof storedRecord>>;

export function isRecordOf<Type extends EntryType>(
  record: LogRecord,
  ...types: Type[]
): record is RecordOf<Type> {
  return types.includes(record.entry.type as Type);
}

/** Validates a stored record. Null if it is not one that Sexton could have written. */
export function tryDecodeRecord(stored: StoredRecord): LogRecord | null {
  const { position, at, version, build, process, type, data, body } = stored;
  if (version < 1 || version > RECORD_VERSION) return null;
  const fields = Object.assign({}, typeof data === 'object' ? data : {}, { type });
  const parsed = logEntry.safeParse(upgradeEntry(stored, fields));
  if (!parsed.success) return null;
  return { position, at, build, process, entry: parsed.data, body };
}

export function decodeRecord(stored: StoredRecord): LogRecord {
  const record = tryDecodeRecord(stored);
  if (record) return record;
  throw new Problem(
    'refused',
    stored.version > RECORD_VERSION
      ? `Record ${stored.position} was written by a newer Sexton (${stored.build}). Upgrade this one.`
      : `Record ${stored.position} cannot be read. Run "sexton replay" to check the log.`,
  );
}
