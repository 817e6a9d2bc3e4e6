import type { Snapshot } from '@sexton/engine';
import type { Row } from '@sexton/state';
import { isBySexton } from '../deletion-item.ts';
import { teardownThatDeleted } from '../why/teardown.ts';
import { type Actor, actorOfRequest, actorOfTeardown, isCollector } from './actor.ts';
import { findRequest, requestAddressesOf } from './find-request.ts';

const FEW = 50;

/** The user who deleted this object directly. It is null if a rule or a cascade deleted it, or if nobody is known. */
export async function deleterOf(snapshot: Snapshot, object: Row<'objects'>): Promise<Actor | null> {
  const [deletion] = await snapshot.select('deletions', { where: { uid: object.uid } });
  if (deletion && isBySexton(deletion)) {
    const teardown = await snapshot.evaluate((view) => teardownThatDeleted(view, object.uid));
    return teardown ? actorOfTeardown(teardown) : null;
  }
  const address = { in: await snapshot.evaluate((view) => requestAddressesOf(view, object)) };
  const some = await snapshot.select('audits', { where: { address }, limit: FEW });
  // Most deletions are by the garbage collector. If all the requests are, there is no need to find the exact one.
  if (some.length < FEW && some.every(isCollector)) return null;
  const request = await findRequest(snapshot, object);
  return request && !isCollector(request) ? actorOfRequest(request) : null;
}

/** Whether the user's name, or the name that they impersonated, contains this text. */
export function matchesUsername({ username, as }: Pick<Actor, 'username' | 'as'>, part: string): boolean {
  return [username, as].some((name) => name?.toLowerCase().includes(part.toLowerCase()));
}

/** Keeps the deletions that were made by a user whose name contains `part`. */
export async function filterByActor(
  snapshot: Snapshot,
  rows: readonly Row<'deletions'>[],
  part: string,
  isWanted = (_row: Row<'deletions'>, _deleter: Actor): boolean => true,
): Promise<Row<'deletions'>[]> {
  const addresses = await snapshot.evaluate((view) => rows.map((row) => requestAddressesOf(view, row)));
  const tallies = await snapshot.tally('audits', ['address', 'username', 'as'], {
    address: { in: addresses.flat() },
  });
  const touched = new Set(
    tallies.filter((each) => matchesUsername(each, part)).map(({ address }) => address),
  );

  const found: Row<'deletions'>[] = [];
  for (const [index, row] of rows.entries()) {
    const mayBe = isBySexton(row)
      ? row.rule === null
      : addresses[index]?.some((address) => touched.has(address));
    const [object] = mayBe ? await snapshot.select('objects', { where: { uid: row.uid } }) : [];
    const deleter = object && (await deleterOf(snapshot, object));
    if (deleter && matchesUsername(deleter, part) && isWanted(row, deleter)) found.push(row);
  }
  return found;
}
