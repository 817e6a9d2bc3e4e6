import type { Family } from '@sexton/queries';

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

/** The last frame up to a position. With none given, it is the last before the object's deletion began, at its cause. */
export function indexAt({ root, edges, frames }: Family, position: number | undefined): number {
  if (position !== undefined) {
    const last = frames.findLastIndex((frame) => frame.position <= position);
    return Math.max(0, last);
  }
  const above = new Set([root]);
  const standing = edges.filter(({ until }) => until === null);
  for (const uid of above) for (const { from, to } of standing) if (to === uid) above.add(from);
  const first = frames.findIndex(
    ({ uid, state }) => above.has(uid) && (state === 'terminating' || state === 'gone'),
  );
  return first < 0 ? frames.length - 1 : Math.max(0, first - 1);
}
