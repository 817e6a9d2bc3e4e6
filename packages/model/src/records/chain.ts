import { hash as digest } from 'node:crypto';
import { canonicalJson } from '../json/canonical-json.ts';
import { subjectOf } from './entries.ts';
import { type LogRecord, RECORD_VERSION, type StoredRecord } from './record.ts';

/** The end of the log. Its hash vouches for every record before it. */
export interface Head {
  readonly position: number;
  readonly hash: string;
}

export const EMPTY_HEAD: Head = { position: 0, hash: '0'.repeat(64) };

export function sha256(text: string): string {
  return digest('sha256', text);
}

/** Covers the body only by its digest, so that how bodies are stored can change. */
export function hashRecord(previousHash: string, record: Omit<StoredRecord, 'hash'>): string {
  const { position, at, version, type, subject, build, process, data, body } = record;
  const envelope = canonicalJson({ position, at, version, type, subject, build, process, data });
  return sha256(`${previousHash}\n${envelope}\n${body === null ? '' : sha256(body)}`);
}

/** Chains records onto a head. */
export function sealRecords(head: Head, records: readonly LogRecord[]): StoredRecord[] {
  let { hash } = head;
  const version = RECORD_VERSION;
  return records.map(({ position, at, build, process, entry, body }) => {
    const { type, ...data } = entry;
    const subject = subjectOf(entry);
    const record = { position, at, version, type, subject, build, process, data, body, hash };
    hash = hashRecord(hash, record);
    record.hash = hash;
    return record;
  });
}

export interface ChainBreak {
  readonly type: 'altered-record' | 'missing-record';
  readonly position: number;
  readonly message: string;
}

/** Checks that a record follows the one before it. */
export function checkLink(previous: Head, record: StoredRecord): ChainBreak | null {
  const { position } = record;
  if (position !== previous.position + 1) return missingRecords(previous.position + 1, position - 1);
  if (hashRecord(previous.hash, record) === record.hash) return null;
  return alteredRecord(position, `Record ${position} does not match its hash.`);
}

/** Checks that the last record is the one that the store names as its head. */
export function checkEnd(last: Head, head: Head): ChainBreak | null {
  if (last.position < head.position) return missingRecords(last.position + 1, head.position);
  if (last.hash === head.hash) return null;
  return alteredRecord(last.position, `Record ${last.position} does not have the head's hash.`);
}

/** Checks that the head has not been set back, which would hide the records after it. */
export function checkPastHead(lastPosition: number, head: Head): ChainBreak | null {
  if (lastPosition <= head.position) return null;
  const message = `The head names record ${head.position}, but the log goes on to ${lastPosition}.`;
  return alteredRecord(head.position, message);
}

export function alteredRecord(position: number, message: string): ChainBreak {
  return { type: 'altered-record', position, message };
}

export function missingRecords(first: number, last: number): ChainBreak {
  const message = first === last ? `Record ${first} is missing.` : `Records ${first} to ${last} are missing.`;
  return { type: 'missing-record', position: first, message };
}
