import type { Snapshot } from '@sexton/engine';
import { describeObject } from '@sexton/model';
import { deleterOf } from '../actors/deleter.ts';
import { inBatches } from '../why/batched.ts';
import { describeDeed } from '../why/headline.ts';
import type { Life } from './life.ts';
import type { Frame } from './report.ts';

/** Puts each request that began a deletion just before the first sign of that. Its audit event is recorded later. */
export async function withDeleters(
  snapshot: Snapshot,
  frames: Frame[],
  lives: ReadonlyMap<string, Life>,
): Promise<Frame[]> {
  if ((await snapshot.select('audits', { limit: 1 })).length === 0) return frames;
  const starts = frames.filter((frame) => lives.get(frame.uid)?.start?.frame === frame);
  const requests = new Map<Frame, Frame>();
  for await (const [start, request] of inBatches(
    snapshot,
    starts,
    async (shared, start) => [start, await requestFrameOf(shared, start.uid)] as const,
  ))
    if (request) requests.set(start, request);
  // One request can delete a whole collection.
  const told = new Set<number>();
  return frames.flatMap((frame) => {
    const request = requests.get(frame);
    if (!request || told.has(request.position)) return frame;
    told.add(request.position);
    return [request, frame];
  });
}

async function requestFrameOf(snapshot: Snapshot, uid: string): Promise<Frame | undefined> {
  const [object] = await snapshot.select('objects', { where: { uid } });
  const actor = object && (await deleterOf(snapshot, object));
  if (!object || actor?.source !== 'audit') return undefined;
  const { position } = actor;
  const [record] = await snapshot.records({ positions: [position], limit: 1 });
  const summary = describeDeed(actor, describeObject(object));
  return {
    position,
    at: record?.at ?? actor.at,
    uid,
    type: 'audit',
    state: null,
    summary,
    between: null,
    actor,
  };
}
