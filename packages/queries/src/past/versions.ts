import type { Snapshot } from '@sexton/engine';
import { pagesOf } from '@sexton/log';
import {
  batchesOf,
  decodeRecord,
  type Identity,
  type Instant,
  identityOf,
  isJsonObject,
  isRecordOf,
  type JsonObject,
  parseJson,
  type StoredRecord,
} from '@sexton/model';
import { type Row, redactStored, type Where } from '@sexton/state';

const BATCH_SIZE = 500;

/** One version of an object, redacted as it would be today. */
export interface PastObject extends Identity {
  readonly position: number;
  readonly at: Instant;
  readonly resourceVersion: string;
  readonly redacted: readonly string[];
  readonly body: JsonObject;
}

type Candidate = Pick<Row<'objects'>, 'uid' | 'position' | 'gonePosition'>;

/** The objects in some scope that may have existed at a record. Those that the log first saw within the same commit are among them. */
export async function candidatesAt(
  snapshot: Snapshot,
  scope: Where<'objects'>,
  { position, at }: { readonly position: number; readonly at: Instant },
): Promise<(Candidate & Identity)[]> {
  const columns = ['uid', 'kind', 'namespace', 'name', 'position', 'gonePosition'] as const;
  const seen = { ...scope, firstSeenAt: { atMost: at } };
  return [
    ...(await snapshot.tally('objects', columns, { ...seen, goneAt: null })),
    ...(await snapshot.tally('objects', columns, { ...seen, gonePosition: { above: position } })),
  ];
}

/** By uid, the position of the version that each object had at a record. One that did not exist then is left out. */
export async function versionPositionsAt(
  snapshot: Snapshot,
  objects: readonly Candidate[],
  upTo: number,
): Promise<Map<string, number>> {
  const present = objects.filter(({ gonePosition }) => (gonePosition ?? Number.POSITIVE_INFINITY) > upTo);
  const found = new Map(present.flatMap(({ uid, position }) => (position <= upTo ? [[uid, position]] : [])));
  const changed = present.filter(({ uid }) => !found.has(uid));
  const [cluster] = changed.length > 0 ? await snapshot.select('cluster') : [];
  for (const batch of batchesOf(changed, BATCH_SIZE)) {
    const last = await snapshot.lastVersions(batch.map(({ uid }) => ({ uid, upTo })));
    // A restore of etcd brings objects back, and their rows then no longer say that they had gone.
    const endings = { subject: [...last.keys()], type: 'gone', upTo } as const;
    for await (const page of (cluster?.epoch ?? 1) > 1 ? pagesOf(snapshot, endings) : [])
      for (const { subject, position } of page)
        if (position > (last.get(subject ?? '') ?? upTo)) last.delete(subject ?? '');
    for (const [uid, position] of last) found.set(uid, position);
  }
  return found;
}

/** The versions at some positions, in the log's order. */
export async function readVersions(snapshot: Snapshot, positions: Iterable<number>): Promise<PastObject[]> {
  const [cluster] = await snapshot.select('cluster');
  const versions: PastObject[] = [];
  for (const batch of batchesOf(
    [...positions].sort((a, b) => a - b),
    BATCH_SIZE,
  )) {
    for await (const page of pagesOf(snapshot, { positions: batch, upTo: batch.at(-1), withBodies: true }))
      versions.push(...page.flatMap((stored) => toPastObject(stored, cluster) ?? []));
  }
  return versions;
}

/** Some objects as they were at a record, without those that did not exist then. */
export async function objectsAsOf(
  snapshot: Snapshot,
  objects: readonly Candidate[],
  upTo: number,
): Promise<PastObject[]> {
  return readVersions(snapshot, (await versionPositionsAt(snapshot, objects, upTo)).values());
}

export function toPastObject(
  stored: StoredRecord,
  cluster: Row<'cluster'> | undefined,
): PastObject | undefined {
  const record = decodeRecord(stored);
  const body = parseJson(record.body ?? '');
  if (!isRecordOf(record, 'observed') || !isJsonObject(body)) return undefined;
  const { entry, position, at } = record;
  const redacted = [...new Set([...entry.redacted, ...redactStored(body, entry.kind, cluster)])];
  return { ...identityOf(entry), position, at, resourceVersion: entry.resourceVersion, redacted, body };
}
