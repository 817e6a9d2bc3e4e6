import type { Past } from '@sexton/controllers';
import type { Snapshot } from '@sexton/engine';
import { pagesOf } from '@sexton/log';
import {
  batchesOf,
  decodeRecord,
  identityOf,
  isJsonObject,
  isRecordOf,
  type JsonObject,
  Problem,
  parseJson,
  type StoredRecord,
} from '@sexton/model';
import { type Row, redactStored } from '@sexton/state';
import type { Gone } from './deleted-with.ts';
import type { RestoreItem } from './report.ts';

const BATCH_SIZE = 500;
/** Of all the bodies, which are held in memory several times over. */
const MAX_LENGTH = 128 * 1024 * 1024;

/** The version of an object that a restore brings back. */
export interface Version {
  readonly object: Gone;
  readonly source: number;
  /** Undefined if the log has no body for it. */
  readonly past: Past | undefined;
  readonly redacted: readonly string[];
  /** Its deletion had begun by the time that was asked for. */
  readonly wasLeaving: boolean;
  readonly seal: Omit<NonNullable<RestoreItem['sealed']>, 'manifest'> | undefined;
}

interface Positions {
  source: number;
  final: number;
  wasLeaving: boolean;
}

/**
 * Each object as of a record, or else just before its deletion began. From then on its
 * controllers were taking it apart. An object that the log had not seen by that record is left out.
 */
export async function versionsOf(
  snapshot: Snapshot,
  objects: readonly Gone[],
  upTo: number | undefined,
  cluster: Row<'cluster'> | undefined,
): Promise<Version[]> {
  const versions: Version[] = [];
  let length = 0;
  for (const batch of batchesOf(objects, BATCH_SIZE)) {
    const positions = await positionsOf(snapshot, batch, upTo);
    const seals = await chooseSeals(snapshot, positions, upTo === undefined);
    const wanted = [
      ...[...positions.values()].flatMap(({ source, final }) => [source, final]),
      ...seals.values(),
    ];
    const records = new Map<number | undefined, StoredRecord>();
    for await (const page of pagesOf(snapshot, { positions: wanted, withBodies: true })) {
      for (const record of page) records.set(record.position, record);
      length += page.reduce((sum, { body }) => sum + (body?.length ?? 0), 0);
      if (length > MAX_LENGTH)
        throw new Problem('refused', 'These objects come to over 128 MB. Restore a part at a time, by name.');
    }
    for (const object of batch) {
      const found = positions.get(object.uid);
      const [source, final, seal] = [found?.source, found?.final, seals.get(object.uid)].map((at) =>
        records.get(at),
      );
      if (found) versions.push({ object, ...found, ...contentOf(object, { source, final, seal }, cluster) });
    }
  }
  return versions;
}

async function positionsOf(
  snapshot: Snapshot,
  objects: readonly Gone[],
  upTo: number | undefined,
): Promise<Map<string, Positions>> {
  const isSimple = ({ position, leavingPosition }: Gone): boolean =>
    leavingPosition === null && position <= (upTo ?? position);
  const subject = objects.flatMap((object) => (isSimple(object) ? [] : object.uid));
  const [intact, then] = [
    new Map<string, number>(),
    new Map<string, { position: number; terminating: boolean }>(),
  ];
  for await (const page of subject.length > 0 ? pagesOf(snapshot, { subject, type: 'observed' }) : []) {
    for (const { entry, position } of page.map(decodeRecord).filter((each) => isRecordOf(each, 'observed'))) {
      if (!entry.terminating) intact.set(entry.uid, position);
      if (position <= (upTo ?? 0)) then.set(entry.uid, { position, terminating: entry.terminating });
    }
  }
  return new Map(
    objects.flatMap((object): [string, Positions][] => {
      const { uid, position, gonePosition } = object;
      const final = intact.get(uid) ?? position;
      if (upTo === undefined) return [[uid, { source: final, final, wasLeaving: false }]];
      const version = isSimple(object) ? { position, terminating: false } : then.get(uid);
      if (!version || (gonePosition ?? Infinity) <= upTo) return [];
      return [[uid, { source: version.position, final, wasLeaving: version.terminating }]];
    }),
  );
}

/**
 * For each object, the latest record that has the sealed values of its chosen version. A pruning keeps
 * only the last version's, so where any version will do, an object without them moves on to one that has them.
 */
async function chooseSeals(
  snapshot: Snapshot,
  chosen: ReadonlyMap<string, Positions>,
  mayMoveOn: boolean,
): Promise<Map<string, number>> {
  const seals = new Map<string, number>();
  for await (const page of pagesOf(snapshot, { subject: [...chosen.keys()], type: 'sealed' })) {
    for (const { entry, position } of page.map(decodeRecord).filter((each) => isRecordOf(each, 'sealed'))) {
      const version = chosen.get(entry.uid);
      if (version && mayMoveOn && !seals.has(entry.uid))
        version.source = Math.max(version.source, entry.source);
      if (entry.source === version?.source) seals.set(entry.uid, position);
    }
  }
  return seals;
}

function contentOf(
  object: Gone,
  stored: Record<'source' | 'final' | 'seal', StoredRecord | undefined>,
  cluster: Row<'cluster'> | undefined,
): Pick<Version, 'past' | 'redacted' | 'seal'> {
  const [source, seal] = [stored.source, stored.seal].map((record) => record && decodeRecord(record));
  const body = parseJson(source?.body ?? '');
  if (!source || !isRecordOf(source, 'observed') || !isJsonObject(body))
    return { past: undefined, redacted: [], seal: undefined };
  const redacted = [
    ...new Set([...source.entry.redacted, ...redactStored(body, object.kind, cluster)]),
  ].sort();
  const final = stored.final === stored.source ? body : (parseJson(stored.final?.body ?? '') ?? body);
  if (final !== body) redactStored(final, object.kind, cluster);
  // What has been named by --redact since then is hidden now, and was never sealed.
  const isSealed = seal && isRecordOf(seal, 'sealed') && redacted.length === source.entry.redacted.length;
  return {
    past: { ...identityOf(object), body, final: final as JsonObject },
    redacted,
    seal: isSealed
      ? { position: seal.position, recipients: seal.entry.recipients, ciphertext: seal.body ?? '' }
      : undefined,
  };
}
