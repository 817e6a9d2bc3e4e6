import {
  type Clock,
  canonicalJson,
  decodeRecord,
  dig,
  digText,
  isJsonObject,
  type Json,
  type LogRecord,
  parseJson,
  type StoreReader,
  toYaml,
} from '@sexton/core';
import { structuredPatch } from 'diff';
import { z } from 'zod';
import { objectRef, toRef } from './generated.ts';
import { type PageQuery, readPageQuery } from './paging.ts';
import { readWithSight } from './sight.ts';
import { unseen, unseenBy } from './unseen.ts';
import { findObject, otherLivesOf } from './why/find-object.ts';
import { life, type WhyQuery } from './why/report.ts';

/** Each version can be a megabyte. */
export const HISTORY_LIMIT = { default: 20, max: 200 };
/** Past this many changed lines, the search for the smallest diff is given up. */
const MAX_EDIT_LENGTH = 2000;

const text = z.string();

export const version = z.object({
  position: z.int(),
  at: text,
  /** `first-seen`, `changed` or `deleted`; or `first-kept`, where earlier ones are pruned. */
  event: text,
  resourceVersion: text.nullable(),
  /** The field managers whose entries changed with it. They name themselves. */
  managers: z.array(text),
  /** The hunks of a unified diff of its YAML against the version before. Null where the log has no body for it. */
  diff: z.array(text).nullable(),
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

export type HistoryQuery = WhyQuery & PageQuery;

/** The versions of one object, the latest first. */
export async function readHistory(store: StoreReader, clock: Clock, query: HistoryQuery): Promise<History> {
  const { limit, before } = readPageQuery(query, HISTORY_LIMIT);
  return readWithSight(store, clock, async (snapshot, sight) => {
    const object = await findObject(snapshot, sight, query);
    const upTo = before === undefined ? undefined : before - 1;
    const records: LogRecord[] = [];
    for (const type of ['observed', 'gone'] as const) {
      // A page with bodies can be cut short. One more than is shown is needed, to compare the last with.
      for (let found = 0, from = upTo; found <= limit; ) {
        const page = await snapshot.records({
          subject: object.uid,
          type,
          upTo: from,
          descending: true,
          withBodies: true,
          limit: limit + 1 - found,
        });
        if (page.length === 0) break;
        records.push(...page.map(decodeRecord));
        [found, from] = [found + page.length, (page.at(-1)?.position ?? 0) - 1];
      }
    }
    records.sort((a, b) => b.position - a.position);
    const versions = records.slice(0, limit + 2).map(toForm);
    const items = versions.slice(0, limit).map((version, index) =>
      toVersion(
        version,
        versions.slice(index + 1).find(({ body }) => body !== undefined),
        object.firstSeenAt,
      ),
    );
    return {
      ...toRef(object),
      items,
      yaml: versions.find(({ body }) => body !== undefined)?.yaml ?? null,
      next: records.length > limit ? String(items.at(-1)?.position) : null,
      otherLives: await otherLivesOf(snapshot, object, query.among),
      unseen: unseenBy(sight, object.kind, object.firstSeenAt),
    };
  });
}

interface Form {
  readonly record: LogRecord;
  readonly body: Json | undefined;
  readonly yaml: string;
}

function toForm(record: LogRecord): Form {
  const body = parseJson(record.body ?? '');
  return { record, body, yaml: yamlOf(body) };
}

function toVersion(
  { record: { position, at, entry }, body, yaml }: Form,
  previous: Form | undefined,
  firstSeenAt: string,
): Version {
  const known = new Set(managerEntriesOf(previous?.body).map(canonicalJson));
  const managers = managerEntriesOf(body).flatMap((each) =>
    known.has(canonicalJson(each)) ? [] : (digText(each, 'manager') ?? []),
  );
  return {
    position,
    at,
    event:
      entry.type === 'gone'
        ? 'deleted'
        : previous
          ? 'changed'
          : at === firstSeenAt
            ? 'first-seen'
            : 'first-kept',
    resourceVersion: digText(body, 'metadata', 'resourceVersion') ?? null,
    managers: [...new Set(managers)],
    diff: body === undefined ? null : diffOf(previous?.yaml ?? '', yaml),
  };
}

function managerEntriesOf(body: Json | undefined): Json[] {
  return [dig(body, 'metadata', 'managedFields') ?? []].flat();
}

/** Without the two fields that change with every version. */
function yamlOf(body: Json | undefined): string {
  if (!isJsonObject(body)) return '';
  const {
    resourceVersion: _version,
    managedFields: _managers,
    ...metadata
  } = isJsonObject(body.metadata) ? body.metadata : {};
  return toYaml({ ...body, metadata });
}

function diffOf(before: string, after: string): string[] {
  const linesOf = (yaml: string, sign: string): string[] =>
    yaml
      .split('\n')
      .slice(0, -1)
      .map((line) => sign + line);
  const patch = structuredPatch('', '', before, after, undefined, undefined, {
    context: 2,
    maxEditLength: MAX_EDIT_LENGTH,
  });
  if (!patch) return ['@@ all of it @@', ...linesOf(before, '-'), ...linesOf(after, '+')];
  return patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines,
  ]);
}
