import { recordsOfType, type Snapshot } from '@sexton/engine';
import {
  dig,
  digText,
  type Instant,
  type Json,
  joinKind,
  latest,
  parseFieldSelector,
  parseInstant,
  parseJson,
  parseLabelSelector,
  plus,
  requestAddress,
  splitKind,
} from '@sexton/model';
import { kindNamed, type Row, type View } from '@sexton/state';
import { type Departure, departureOf } from '../why/departure.ts';

/** Between Sexton's clock and the API server's. */
export const SKEW_MS = 2000;
/** A watch that is live shows a deletion within this. */
const WATCH_LAG_MS = 60_000;
const MAX_CANDIDATES = 200;

export type Request = Row<'audits'>;

/** The addresses of the requests that could have deleted an object: by its name, and with its collection. */
export function requestAddressesOf(
  view: View,
  { kind, namespace, name }: Pick<Row<'objects'>, 'kind' | 'namespace' | 'name'>,
): string[] {
  const resource = joinKind(kindNamed(view, kind)?.plural ?? '', splitKind(kind).group);
  return [name, ''].map((each) => requestAddress({ resource, namespace, name: each }));
}

/**
 * The request that began an object's deletion. Others can have succeeded too: a dry run that the
 * audit level does not show, the kubelet's last DELETE of a Pod, one for another life of the name.
 */
export async function findRequest(snapshot: Snapshot, object: Row<'objects'>): Promise<Request | undefined> {
  const address = { in: await snapshot.evaluate((view) => requestAddressesOf(view, object)) };
  const departure = await departureOf(snapshot, object);
  if (!departure) return undefined;
  const [stored] = await snapshot.records({
    positions: [departure.start.version === null ? object.position : departure.start.position],
    withBodies: true,
    limit: 1,
  });
  const body = parseJson(stored?.body ?? '');

  const markedAt = deletionRequestedAt(body);
  const [from, to] = markedAt
    ? [markedAt, plus(markedAt, 1000)]
    : [await earliestMoment(snapshot, object, departure), plus(departure.start.to, SKEW_MS)];
  const where = { address, answeredAt: { atLeast: from }, receivedAt: { below: to } };
  const candidates = (
    await snapshot.select('audits', {
      where,
      orderBy: 'receivedAt',
      descending: !markedAt,
      limit: MAX_CANDIDATES,
    })
  ).filter((request) => (request.uid ?? object.uid) === object.uid && selects(request, body));
  // An object that lingers was marked by the first of them. Any other was removed by the last.
  const isBeforeItWasSeen = ({ receivedAt }: Request): boolean =>
    markedAt !== null || receivedAt <= departure.start.to;
  const likeliest = (some: readonly Request[]): Request | undefined =>
    some.find((each) => each.uid !== null || isBeforeItWasSeen(each)) ?? some.at(-1);
  const request = likeliest(candidates.filter(({ name }) => name !== ''));
  const collection = likeliest(candidates.filter(({ name }) => name === ''));
  const isEarlier = collection && request && collection.receivedAt < request.receivedAt;
  return !request || (isEarlier && (markedAt || (request.uid === null && !isBeforeItWasSeen(request))))
    ? collection
    : request;
}

/** Whether a `deletecollection` asked for an object. A selector that cannot be read selects nothing. */
function selects({ labelSelector, fieldSelector }: Request, body: Json | undefined): boolean {
  return Boolean(parseLabelSelector(labelSelector)?.(body) && parseFieldSelector(fieldSelector)?.(body));
}

/** When an object's deletion was asked for. One that went at once has no mark of that, so the time is that of the event. */
export async function requestTimeOf(snapshot: Snapshot, object: Row<'objects'>): Promise<Instant | null> {
  const start = (await departureOf(snapshot, object))?.start;
  if (!start?.version) return null;
  const [record] = await snapshot.records({ positions: [start.position], withBodies: true, limit: 1 });
  return deletionRequestedAt(parseJson(record?.body ?? '')) ?? start.to;
}

/** To the second, by the API server's clock. */
export function deletionRequestedAt(body: Json | undefined): Instant | null {
  const dueAt = parseInstant(digText(body, 'metadata', 'deletionTimestamp'));
  return dueAt && plus(dueAt, -1000 * Number(dig(body, 'metadata', 'deletionGracePeriodSeconds') ?? 0));
}

/** A watch that has just been resumed tells of what happened at any time since it broke. */
async function earliestMoment(
  snapshot: Snapshot,
  { kind, createdAt }: Row<'objects'>,
  { start }: Departure,
): Promise<Instant> {
  const created = createdAt ?? start.to;
  if (start.version === null) return latest(created, start.from && plus(start.from, -SKEW_MS));
  const recently = plus(start.to, -WATCH_LAG_MS);
  const changes = await recordsOfType(snapshot, 'coverage', {
    upTo: start.position,
    descending: true,
    limit: 500,
  });
  const last = changes.find(({ entry }) => entry.kind === kind);
  return last && (last.entry.state !== 'live' || last.at > recently) ? created : latest(created, recently);
}
