import type { Clock, Snapshot, StoreReader } from '@sexton/engine';
import { batchesOf, type Instant, type Kind, Problem, plus, sortedBy } from '@sexton/model';
import { ownersOf, type Row, rowOf, type View } from '@sexton/state';
import { z } from 'zod';
import { type Caveats, caveatsOf, listed, notesFrom, unseen } from '../caveats.ts';
import { gapsWithin } from '../gaps.ts';
import { type LogStatus, readCommittedWithStatus } from '../log-status.ts';
import { objectRef, toRef } from '../object-ref.ts';
import { textParameter, yesOrNo } from '../parameters.ts';
import { type PastTime, pastTimeOf } from '../past/past-time.ts';
import { type PastObject, readVersions, versionPositionsAt } from '../past/versions.ts';
import { findKind } from '../why/find-object.ts';
import { entriesChanged, fieldChange, fieldChanges, isOfStatus, managerNames } from './field-changes.ts';
import { hiddenChanges } from './hidden-changes.ts';

const MAX_ITEMS = 20_000;
const MAX_FIELDS = 100;
const MAX_OWNER_DEPTH = 20;
const BATCH_SIZE = 250;
/** A creation time is in whole seconds, by another clock. */
const CREATION_SLACK_MS = 3000;

const time = textParameter.describe('A position, a time, or a duration before now');

export const changesQuery = z.object({
  since: time,
  until: time,
  namespace: textParameter,
  kind: textParameter,
  status: yesOrNo.describe('Count changes of status too'),
});
export type ChangesQuery = z.infer<typeof changesQuery>;

export const changeItem = objectRef.extend({
  uid: z.string(),
  change: z.enum(['created', 'updated', 'deleted']),
  /** When it was first seen, last changed, or seen to be gone. */
  at: z.string(),
  /** When the log first had it. */
  firstSeenAt: z.string(),
  /** For an update, the first 100 fields that differ. `fields` has the same, with their values. */
  paths: z.array(z.string()),
  fields: z.array(fieldChange),
  /** Who created or updated it. */
  managers: z.array(z.string()),
  /** The end of its chain of owners. Null if it has no owner. */
  topOwner: objectRef.nullable(),
});
export type ChangeItem = z.infer<typeof changeItem>;

const bound = z.object({ position: z.int(), at: z.string() });

export const changes = z.object({
  since: bound,
  until: bound,
  /** Each top owner, and then what it owns. */
  items: z.array(changeItem),
  unseen,
});
export type Changes = z.infer<typeof changes>;

type Period = Pick<Changes, 'since' | 'until'>;
type Change = Pick<ChangeItem, 'change' | 'at' | 'fields' | 'managers'>;

/** The net difference between two times. What came and went between them, or was changed and changed back, is not in it. */
export function listChanges(store: StoreReader, clock: Clock, query: ChangesQuery): Promise<Changes> {
  return readCommittedWithStatus(store, clock, async (snapshot, logStatus) => {
    const period = await periodOf(snapshot, query, logStatus);
    const kind = query.kind === undefined ? undefined : await findKind(snapshot, query.kind);
    const scope = { kind, namespace: query.namespace, firstSeenAt: { atMost: period.until.at } };
    const later = { above: period.since.position };
    const touched = [
      ...(await snapshot.tally('objects', ['uid'], { ...scope, position: later, goneAt: null })),
      ...(await snapshot.tally('objects', ['uid'], { ...scope, gonePosition: later })),
    ];
    const items: ChangeItem[] = [];
    for (const batch of batchesOf(new Set(touched.map(({ uid }) => uid)), BATCH_SIZE)) {
      items.push(...(await changesAmong(snapshot, batch, period, query.status ?? false)));
      if (items.length > MAX_ITEMS)
        throw new Problem(
          'refused',
          `Over ${MAX_ITEMS} objects changed. Ask for less time, one namespace or one kind.`,
        );
    }
    const deleted = new Set(items.flatMap(({ uid, change }) => (change === 'deleted' ? uid : [])));
    return {
      ...period,
      items: sortedBy(items, (item) => placeOf(item, deleted)),
      unseen: await caveatsWithin(snapshot, logStatus, period, kind),
    };
  });
}

async function periodOf(snapshot: Snapshot, query: ChangesQuery, logStatus: LogStatus): Promise<Period> {
  const until = await pastTimeOf(snapshot, query.until ?? '0s', logStatus);
  const since = await pastTimeOf(snapshot, query.since ?? '1h', logStatus, 'from-start');
  if (since.at <= until.at && since.position <= until.position) return { since, until };
  throw new Problem(
    'input',
    `The time to stop at, ${until.at}, is before the time to start from, ${since.at}.`,
  );
}

async function changesAmong(
  snapshot: Snapshot,
  uids: readonly string[],
  { since, until }: Period,
  withStatus: boolean,
): Promise<ChangeItem[]> {
  const objects = await snapshot.evaluate((view) =>
    uids
      .flatMap((uid) => rowOf(view, 'objects', uid) ?? [])
      .map((row) => ({ row, top: topOwnerOf(view, row) })),
  );
  const rows = objects.map(({ row }) => row);
  const before = await startingVersions(snapshot, rows, since, until);
  const after = await versionPositionsAt(snapshot, rows, until.position);
  const differing = uids.filter((uid) => after.has(uid) && before.get(uid) !== after.get(uid));
  const wanted = differing.flatMap((uid) => [before.get(uid) ?? [], after.get(uid) ?? []].flat());
  const versions = new Map<number | undefined, PastObject>(
    (await readVersions(snapshot, wanted)).map((version) => [version.position, version]),
  );
  return objects.flatMap(({ row, top }) => {
    const { uid, goneAt, firstSeenAt } = row;
    const [old, fresh] = [versions.get(before.get(uid)), versions.get(after.get(uid))];
    const deletion: Change = { change: 'deleted', at: goneAt ?? until.at, fields: [], managers: [] };
    const change = fresh
      ? old
        ? updateOf(old, fresh, withStatus)
        : creationOf(row, fresh)
      : before.has(uid) && !after.has(uid) && deletion;
    if (!change) return [];
    return {
      ...toRef(row),
      uid,
      firstSeenAt,
      ...change,
      paths: change.fields.map(({ path }) => path),
      topOwner: top,
    };
  });
}

/** The version that each object began the period with. For one that is older but came into view later, that is its first. */
async function startingVersions(
  snapshot: Snapshot,
  rows: readonly Row<'objects'>[],
  since: PastTime,
  until: PastTime,
): Promise<Map<string, number>> {
  const found = await versionPositionsAt(snapshot, rows, since.position);
  for (const { uid, createdAt, position, changedAt, firstSeenAt } of rows) {
    if (found.has(uid) || (createdAt && plus(createdAt, CREATION_SLACK_MS) > since.at)) continue;
    const query = { subject: uid, type: 'observed', after: since.position, limit: 1 } as const;
    const [first] = changedAt === firstSeenAt ? [{ position }] : await snapshot.records(query);
    if (first && first.position <= until.position) found.set(uid, first.position);
  }
  return found;
}

function creationOf({ createdAt, firstSeenAt }: Row<'objects'>, { body }: PastObject): Change {
  const writers = entriesChanged(undefined, body).filter(({ subresource }) => !subresource);
  // The log's own time is more exact, unless the object was made while Sexton was not watching.
  const at = createdAt && plus(createdAt, CREATION_SLACK_MS) < firstSeenAt ? createdAt : firstSeenAt;
  return { change: 'created', at, fields: [], managers: managerNames(writers) };
}

function updateOf(before: PastObject, after: PastObject, withStatus: boolean): Change | undefined {
  const shown = fieldChanges(before.body, after.body).filter((field) => withStatus || !isOfStatus(field));
  const fields = [...shown, ...hiddenChanges(before, after)];
  const managers = [...new Set(fields.flatMap((field) => field.managers))];
  return fields.length > 0
    ? { change: 'updated', at: after.at, fields: fields.slice(0, MAX_FIELDS), managers }
    : undefined;
}

function topOwnerOf(view: View, object: Row<'objects'>): ChangeItem['topOwner'] {
  let top = object;
  for (let depth = 0; depth < MAX_OWNER_DEPTH; depth += 1) {
    const owners = ownersOf(view, top).filter(({ state }) => state !== 'invalid');
    const owner = owners.find(({ reference }) => reference.controller) ?? owners[0];
    if (!owner) break;
    const { ownerUid: uid, ownerKind: kind, ownerName: name } = owner.reference;
    if (!owner.object) return toRef({ uid, kind, name, namespace: top.namespace });
    top = owner.object;
  }
  return top.uid === object.uid ? null : toRef(top);
}

function placeOf(item: ChangeItem, deleted: ReadonlySet<string | null>): string {
  const { namespace, kind, name, uid } = item.topOwner ?? item;
  // Of two that had one name, the one that was deleted came first.
  const lifeOf = (id: string | null): string => (deleted.has(id) ? `0${id}` : `1${id}`);
  return [
    namespace,
    kind,
    name,
    lifeOf(uid),
    ...(item.topOwner ? [item.kind, item.name, lifeOf(item.uid)] : []),
  ].join('\0');
}

async function caveatsWithin(
  snapshot: Snapshot,
  logStatus: LogStatus,
  { since, until }: Period,
  kind: Kind | undefined,
): Promise<Caveats> {
  const [first] = since.position === 0 ? await snapshot.records({ limit: 1 }) : [];
  const spans = ({ from, to }: { from: Instant; to: Instant }): boolean =>
    [since.at, until.at].some((at) => from < at && at <= to);
  const gaps = (await gapsWithin(snapshot, since.at, until.at)).filter(
    (gap) => spans(gap) && (!kind || [null, kind].includes(gap.kind)),
  );
  const subjects = gaps.map((gap) => gap.kind ?? 'the cluster');
  return [
    ...notesFrom({
      start: first && `The log begins at ${first.at}. It has no update or deletion from before that.`,
      gap:
        gaps.length > 0 &&
        `Sexton was not following ${listed(subjects)} at one end of this time, so a change may be missing or be older.`,
    }),
    ...caveatsOf(logStatus, kind, since.at),
  ];
}
