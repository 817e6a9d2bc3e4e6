import type { Clock, Snapshot, StoreReader } from '@sexton/engine';
import {
  canonicalJson,
  decodeRecord,
  digText,
  elapsedMs,
  type Json,
  type JsonObject,
  type LogRecord,
  managerEntriesOf,
  parseJson,
} from '@sexton/model';
import { redactStored } from '@sexton/state';
import { z } from 'zod';
import { caveatsOf, unseen } from './caveats.ts';
import { type LogStatus, readCommittedWithStatus } from './log-status.ts';
import { objectRef, toRef } from './object-ref.ts';
import { readPageQuery } from './paging.ts';
import { between, oneObject, paged } from './parameters.ts';
import { diffOf, yamlOf } from './version-diff.ts';
import { findObject, otherLivesOf } from './why/find-object.ts';
import { life, type WhyQuery } from './why/report.ts';

/** Each version can be a megabyte. */
const HISTORY_LIMIT = { default: 20, max: 200 };
/** A page ends early once its versions come to this much YAML, or have taken this long to write. */
const MAX_PAGE = { length: 24_000_000, ms: 20_000 };

const text = z.string();

export const version = z.object({
  position: z.int(),
  at: text,
  /** `first-seen`, `changed` or `deleted`; or `first-kept`, where earlier ones are pruned. */
  event: text,
  resourceVersion: text.nullable(),
  /** The field managers whose entries changed in this version. Clients choose these names themselves. */
  managers: z.array(text),
  /** The hunks of a unified diff of its YAML against the version before. Null where the log has no body for it. */
  diff: z.array(text).nullable(),
  /** Whether the end of the diff, or of a line in it, is left out. */
  diffTruncated: z.boolean(),
});
export type Version = z.infer<typeof version>;

export const history = objectRef.extend({
  items: z.array(version),
  /** The latest body on this page, in the form that the diffs are of. */
  yaml: text.nullable(),
  next: text.nullable(),
  otherLives: z.array(life),
  unseen,
});
export type History = z.infer<typeof history>;

export const historyQuery = z.object({ ...oneObject, ...paged, limit: between(1, HISTORY_LIMIT.max) });
export type HistoryQuery = WhyQuery & z.infer<typeof historyQuery>;

/** The versions of one object, the latest first. */
export async function readHistory(store: StoreReader, clock: Clock, query: HistoryQuery): Promise<History> {
  const { limit, before } = readPageQuery(query, HISTORY_LIMIT);
  return readCommittedWithStatus(store, clock, async (snapshot, logStatus) => {
    const object = await findObject(snapshot, logStatus, query);
    const upTo = before === undefined ? undefined : before - 1;
    // Two more are read: the last version shown is compared with the one before, which may have no body.
    const positions = await versionsOf(snapshot, object.uid, upTo, limit + 2);
    const [versions, startedAt] = [[] as ParsedVersion[], clock.now()];
    let [shown, length] = [limit, 0];
    for (const position of positions) {
      if (versions.length > shown && versions.at(-1)?.body !== undefined) break;
      const [stored] = await snapshot.records({ positions: [position], withBodies: true, limit: 1 });
      if (stored) versions.push(parseVersion(decodeRecord(stored), object.kind, logStatus));
      length += versions.at(-1)?.yaml.length ?? 0;
      if (length > MAX_PAGE.length || elapsedMs(startedAt, clock.now()) > MAX_PAGE.ms)
        shown = Math.min(shown, versions.length);
    }
    const items = versions.slice(0, shown).map((version, index) => {
      const previous = versions.slice(index + 1).find(({ body }) => body !== undefined);
      return toVersion(version, previous, object.firstSeenAt);
    });
    return {
      ...toRef(object),
      items,
      yaml: versions.find(({ body }) => body !== undefined)?.yaml ?? null,
      next: versions.length > shown ? String(items.at(-1)?.position) : null,
      otherLives: await otherLivesOf(snapshot, object, query.among),
      unseen: caveatsOf(logStatus, object.kind, object.firstSeenAt),
    };
  });
}

/** The positions of an object's latest versions. */
async function versionsOf(
  snapshot: Snapshot,
  subject: string,
  upTo: number | undefined,
  limit: number,
): Promise<number[]> {
  const positions: number[] = [];
  for (const type of ['observed', 'gone'] as const)
    for (const { position } of await snapshot.records({ subject, type, upTo, descending: true, limit }))
      positions.push(position);
  return positions.sort((a, b) => b - a).slice(0, limit);
}

interface ParsedVersion {
  readonly record: LogRecord;
  readonly body: Json | undefined;
  readonly yaml: string;
}

function parseVersion(record: LogRecord, kind: string, { cluster }: LogStatus): ParsedVersion {
  const body = parseJson(record.body ?? '');
  redactStored(body, kind, cluster);
  return { record, body, yaml: yamlOf(body) };
}

function toVersion(
  { record: { position, at, entry }, body, yaml }: ParsedVersion,
  previous: ParsedVersion | undefined,
  firstSeenAt: string,
): Version {
  // A manager's field set also changes when another takes one of its fields.
  const keyOf = ({ fieldsV1: _, ...entry }: JsonObject): string => canonicalJson(entry);
  const known = new Set(managerEntriesOf(previous?.body).map(keyOf));
  const managers = managerEntriesOf(body).flatMap((each) =>
    known.has(keyOf(each)) ? [] : (digText(each, 'manager') ?? []),
  );
  const first = at === firstSeenAt ? 'first-seen' : 'first-kept';
  return {
    position,
    at,
    event: entry.type === 'gone' ? 'deleted' : previous ? 'changed' : first,
    resourceVersion: digText(body, 'metadata', 'resourceVersion') ?? null,
    managers: [...new Set(managers)],
    ...(body === undefined ? { diff: null, diffTruncated: false } : diffOf(previous?.yaml ?? '', yaml)),
  };
}
