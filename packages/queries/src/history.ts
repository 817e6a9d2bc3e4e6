import type { Clock, Snapshot, StoreReader } from '@sexton/engine';
import {
  decodeRecord,
  dig,
  digText,
  elapsedMs,
  type Identity,
  isJsonObject,
  type Json,
  type LogRecord,
  parseJson,
} from '@sexton/model';
import { redactStored } from '@sexton/state';
import { z } from 'zod';
import { caveatsOf, unseen } from './caveats.ts';
import { entriesChanged, fieldChanges, isOfStatus, managerNames } from './changes/field-changes.ts';
import { type LogStatus, readCommittedWithStatus } from './log-status.ts';
import { objectRef, toRef } from './object-ref.ts';
import { readPageQuery } from './paging.ts';
import { between, oneObject, paged, yesOrNo } from './parameters.ts';
import { diffOf, yamlOf } from './version-diff.ts';
import { findObject, otherLivesOf } from './why/find-object.ts';
import { life, type WhyQuery } from './why/report.ts';

/** Each version can be a megabyte. */
const HISTORY_LIMIT = { default: 20, max: 200 };
/** A page ends early once its versions come to this many characters, or have taken this long to write. */
const MAX_PAGE = { length: 24_000_000, ms: 20_000 };
const STEP = 250;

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
  /** How many versions this page leaves out, as they changed only the status. */
  statusOnly: z.int(),
  otherLives: z.array(life),
  unseen,
});
export type History = z.infer<typeof history>;

export const historyQuery = z.object({
  ...oneObject,
  ...paged,
  limit: between(1, HISTORY_LIMIT.max),
  status: yesOrNo.describe('With `false`, leave the status out, and the versions that changed nothing else'),
});
export type HistoryQuery = WhyQuery & z.infer<typeof historyQuery>;

/** The versions of one object, the latest first. */
export async function readHistory(store: StoreReader, clock: Clock, query: HistoryQuery): Promise<History> {
  const { limit, before } = readPageQuery(query, HISTORY_LIMIT);
  const { status: withStatus = true } = query;
  return readCommittedWithStatus(store, clock, async (snapshot, logStatus) => {
    const object = await findObject(snapshot, logStatus, query);
    const page: Pick<History, 'items' | 'yaml' | 'next' | 'statusOnly'> = {
      items: [],
      yaml: null,
      next: null,
      statusOnly: 0,
    };
    const startedAt = clock.now();
    let [length, last] = [0, undefined as number | undefined];
    for await (const [version, previous] of withPrevious(versionsOf(snapshot, object, before, logStatus))) {
      const isFull = page.items.length === limit || length > MAX_PAGE.length;
      if (last !== undefined && (isFull || elapsedMs(startedAt, clock.now()) > MAX_PAGE.ms)) {
        page.next = String(last);
        break;
      }
      last = version.record.position;
      if (version.body !== undefined) page.yaml ??= yamlOf(version.body);
      length += version.record.body?.length ?? 0;
      if (!withStatus && isStatusOnly(version, previous)) page.statusOnly += 1;
      else page.items.push(toVersion(version, previous, object.firstSeenAt, withStatus));
    }
    return {
      ...toRef(object),
      ...page,
      otherLives: await otherLivesOf(snapshot, object, query.among),
      unseen: caveatsOf(logStatus, object.kind, object.firstSeenAt),
    };
  });
}

interface ParsedVersion {
  readonly record: LogRecord;
  readonly body: Json | undefined;
}

/** The latest first. */
async function* versionsOf(
  snapshot: Snapshot,
  { uid: subject, kind }: Identity,
  before: number | undefined,
  { cluster }: LogStatus,
): AsyncGenerator<ParsedVersion> {
  for (let upTo = before === undefined ? snapshot.head.position : before - 1; upTo > 0; ) {
    const found: number[] = [];
    for (const type of ['observed', 'gone'] as const)
      for (const { position } of await snapshot.records({
        subject,
        type,
        upTo,
        descending: true,
        limit: STEP,
      }))
        found.push(position);
    const positions = found.sort((a, b) => b - a).slice(0, STEP);
    for (const position of positions)
      for (const stored of await snapshot.records({ positions: [position], withBodies: true, limit: 1 })) {
        const body = parseJson(stored.body ?? '');
        redactStored(body, kind, cluster);
        yield { record: decodeRecord(stored), body };
      }
    upTo = (positions[STEP - 1] ?? 0) - 1;
  }
}

/** Each version, with the nearest earlier one that has a body. */
async function* withPrevious(
  versions: AsyncIterable<ParsedVersion>,
): AsyncGenerator<[ParsedVersion, ParsedVersion | undefined]> {
  const waiting: ParsedVersion[] = [];
  for await (const version of versions) {
    if (version.body !== undefined) for (const later of waiting.splice(0)) yield [later, version];
    waiting.push(version);
  }
  for (const version of waiting) yield [version, undefined];
}

function isStatusOnly({ record, body }: ParsedVersion, previous: ParsedVersion | undefined): boolean {
  if (record.entry.type === 'gone' || body === undefined || previous?.body === undefined) return false;
  const generationOf = (object: Json): unknown => dig(object, 'metadata', 'generation');
  const fields = fieldChanges(previous.body, body);
  // A redacted value can change unseen, but then the generation does, or no field at all.
  return fields.length > 0 && fields.every(isOfStatus) && generationOf(body) === generationOf(previous.body);
}

function toVersion(
  { record: { position, at, entry }, body }: ParsedVersion,
  previous: ParsedVersion | undefined,
  firstSeenAt: string,
  withStatus: boolean,
): Version {
  const shown = (object: Json | undefined): string => {
    if (withStatus || !isJsonObject(object)) return yamlOf(object);
    const { status: _, ...rest } = object;
    return yamlOf(rest);
  };
  const first = at === firstSeenAt ? 'first-seen' : 'first-kept';
  return {
    position,
    at,
    event: entry.type === 'gone' ? 'deleted' : previous ? 'changed' : first,
    resourceVersion: digText(body, 'metadata', 'resourceVersion') ?? null,
    managers: managerNames(entriesChanged(previous?.body, body)),
    ...(body === undefined
      ? { diff: null, diffTruncated: false }
      : diffOf(shown(previous?.body), shown(body))),
  };
}
