import type { Family, Frame } from '@sexton/queries';

/** What an object is before its first record; and one of which the log has none. */
export const [NOT_YET, UNSEEN] = ['not yet', 'unseen'];

/** The state of each relative once the frames up to an index have happened. */
export function statesAt({ nodes, frames }: Family, index: number): Map<string, string> {
  const states = new Map(nodes.map(({ uid }) => [uid, UNSEEN]));
  for (const [each, { uid, state }] of frames.entries()) {
    if (state && each <= index) states.set(uid, state);
    else if (state && states.get(uid) === UNSEEN) states.set(uid, NOT_YET);
  }
  return states;
}

/** Tells whether a record has happened by the frame at an index. Positions will not do, as they are not in order. */
export function hasHappenedBy(frames: readonly Frame[], index: number): (position: number) => boolean {
  const toCome = new Set(frames.slice(index + 1).map(({ position }) => position));
  return (position) => !toCome.has(position);
}

/** The frame for a position. With none given, it is the last before the object's deletion began, at its cause. */
export function indexAt({ root, edges, frames }: Family, position: number | undefined): number {
  if (position !== undefined) return indexOfRecord(frames, position);
  const above = new Set([root]);
  const standing = edges.filter(({ until }) => until === null);
  for (const uid of above) for (const { from, to } of standing) if (to === uid) above.add(from);
  const first = frames.findIndex(
    ({ uid, state }) => above.has(uid) && (state === 'terminating' || state === 'gone'),
  );
  return first < 0 ? frames.length - 1 : Math.max(0, first - 1);
}

/** For a record that is not a frame, the last step that shows nothing which was recorded after it. */
function indexOfRecord(frames: readonly Frame[], position: number): number {
  const own = frames.findIndex((frame) => frame.position === position);
  if (own >= 0) return own;
  // An audit event can be recorded long after the steps that follow it.
  const later = frames.findIndex((frame) => frame.position > position && !frame.actor);
  const known = later < 0 ? frames : frames.slice(0, later);
  return Math.max(
    0,
    known.findLastIndex((frame) => frame.position <= position),
  );
}
