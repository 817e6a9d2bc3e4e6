import type { StoredRecord } from '@sexton/model';
import { toDelta } from './delta.ts';

/** A shorter body stays in its record. */
const MIN_PACKED_LENGTH = 1024;
/** A body whose delta would be larger than this is stored in full, and becomes the next base. */
const MAX_DELTA = { share: 0.25, length: 8192 };

export interface FullBody {
  readonly position: number;
  readonly subject: string;
  readonly body: string;
}

export type PackedRecord = StoredRecord & {
  readonly base: number | null;
  readonly bodyLength: number | null;
};

export interface Packed {
  readonly records: readonly PackedRecord[];
  readonly fullBodies: readonly FullBody[];
}

/** Keeps long bodies as deltas against each object's last full one. So no version takes more than two rows to read. */
export async function packRecords(
  records: readonly StoredRecord[],
  basesOf: (subjects: string[]) => Promise<FullBody[]>,
): Promise<Packed> {
  const subjects = [...new Set(records.flatMap((record) => (isLong(record) ? record.subject : [])))];
  const bases = new Map(
    (subjects.length > 0 ? await basesOf(subjects) : []).map((base) => [base.subject, base]),
  );
  const fullBodies: FullBody[] = [];
  const packed = records.map((record): PackedRecord => {
    if (!isLong(record)) return packedAs(record, record.body, null);
    const { position, subject, body } = record;
    const base = bases.get(subject);
    const delta = base && toDelta(base.body, body, Math.min(body.length * MAX_DELTA.share, MAX_DELTA.length));
    if (base && delta) return packedAs(record, delta, base.position);
    fullBodies.push({ position, subject, body });
    bases.set(subject, { position, subject, body });
    return packedAs(record, null, position);
  });
  return { records: packed, fullBodies };
}

function packedAs(record: StoredRecord, body: string | null, base: number | null): PackedRecord {
  const { position, at, version, type, subject, build, process, data, hash } = record;
  const bodyLength = record.body?.length ?? null;
  return { position, at, version, type, subject, build, process, data, body, base, bodyLength, hash };
}

/** Sealed values are no version of their object, and have nothing in common with any other body. */
function isLong(record: StoredRecord): record is StoredRecord & FullBody {
  return (
    record.subject !== null && record.type !== 'sealed' && (record.body?.length ?? 0) >= MIN_PACKED_LENGTH
  );
}
