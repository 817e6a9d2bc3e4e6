import { recordsOfType, type Snapshot } from '@sexton/engine';
import {
  batchesOf,
  compareVersions,
  dig,
  digList,
  digText,
  type Instant,
  type Json,
  type JsonObject,
  sameJson,
} from '@sexton/model';
import { rowOf } from '@sexton/state';
import { objectsAsOf, type PastObject, readVersions } from '../past/versions.ts';

/** How many of an object's versions are looked at, on each side of a point. */
const MAX_VERSIONS = { before: 500, after: 100 };
const BATCH_SIZE = 20;
/** How far the watch of one kind is taken to be behind that of another, at most. */
export const LAG_MS = 60_000;

/** One write to the cluster. Other kinds are placed against its version, as their watches run at other speeds. */
export interface Point {
  readonly position: number;
  readonly at: Instant;
  readonly resourceVersion: string;
}

/** Two versions of an object, of which one follows the other. */
export interface Edit {
  readonly before: PastObject;
  readonly after: PastObject;
}

/** The versions that an object had before a point, the latest first. */
export async function* versionsBefore(
  snapshot: Snapshot,
  uid: string,
  point: Point,
): AsyncGenerator<PastObject> {
  const { earlier } = await positionsAround(snapshot, uid, point);
  for (const batch of batchesOf(earlier, BATCH_SIZE)) yield* (await readVersions(snapshot, batch)).reverse();
}

export async function versionBefore(
  snapshot: Snapshot,
  uid: string,
  point: Point,
): Promise<PastObject | undefined> {
  const { earlier } = await positionsAround(snapshot, uid, point);
  return (await readVersions(snapshot, earlier.slice(0, 1)))[0];
}

/** The owner that controls an object, as it was before a point. */
export async function controllerBefore(
  snapshot: Snapshot,
  object: Json,
  point: Point,
): Promise<PastObject | undefined> {
  const reference = digList(object, 'metadata', 'ownerReferences').find(
    (owner) => dig(owner, 'controller') === true,
  );
  const uid = digText(reference, 'uid');
  return uid === undefined ? undefined : versionBefore(snapshot, uid, point);
}

/** The first few versions after a point, in order. */
export async function versionsAfter(snapshot: Snapshot, uid: string, point: Point): Promise<PastObject[]> {
  return readVersions(snapshot, (await positionsAround(snapshot, uid, point)).later.slice(0, BATCH_SIZE));
}

/** The latest edit before a point that changed some part of an object, and that `fits`. */
export async function lastEdit(
  snapshot: Snapshot,
  uid: string,
  point: Point,
  partOf: (body: JsonObject) => Json | undefined,
  fits = (_edit: Edit): boolean => true,
): Promise<Edit | undefined> {
  let after: PastObject | undefined;
  for await (const before of versionsBefore(snapshot, uid, point)) {
    if (
      after &&
      !sameJson(partOf(before.body) ?? null, partOf(after.body) ?? null) &&
      fits({ before, after })
    )
      return { before, after };
    after = before;
  }
  return undefined;
}

/** All of one kind that an owner had just before a record of that kind, and that was not on its way out. */
export async function dependentsBefore(
  snapshot: Snapshot,
  ownerUid: string,
  kind: string,
  { position }: Point,
): Promise<PastObject[]> {
  const references = await snapshot.select('ownership', { where: { ownerUid, controller: true } });
  const dependents = await snapshot.evaluate((view) =>
    references.flatMap(({ uid, endedAs }) => (endedAs !== 'dropped' && rowOf(view, 'objects', uid)) || []),
  );
  const staying = dependents.filter(
    (each) => each.kind === kind && (each.leavingPosition ?? position) >= position,
  );
  return objectsAsOf(snapshot, staying, position - 1);
}

async function positionsAround(
  snapshot: Snapshot,
  subject: string,
  { position, resourceVersion }: Point,
): Promise<{ earlier: number[]; later: number[] }> {
  const versions = [
    ...(
      await recordsOfType(snapshot, 'observed', {
        subject,
        upTo: position,
        descending: true,
        limit: MAX_VERSIONS.before,
      })
    ).reverse(),
    ...(await recordsOfType(snapshot, 'observed', { subject, after: position, limit: MAX_VERSIONS.after })),
  ];
  const thatAre = (order: string): number[] =>
    versions.flatMap((each) =>
      compareVersions(each.entry.resourceVersion, resourceVersion) === order ? each.position : [],
    );
  return { earlier: thatAre('older').reverse(), later: thatAre('newer') };
}
