import type { Identity } from '@sexton/model';
import { RESTORE_STAGES } from './kind-restore.ts';
import { restoreOf } from './kinds.ts';

interface Orderable extends Identity {
  /** The uids of what must be created first. */
  readonly after: readonly string[];
  /** Its wave in the teardown that is being undone. */
  readonly teardownWave?: number | undefined;
}

/**
 * The wave of each object, by uid. The objects of one wave can be created at once. The stages come in their order, and within
 * one, a teardown's waves come backwards. An object moves back to follow what it comes after, unless that would make a cycle.
 */
export function wavesOf(objects: readonly Orderable[]): Map<string, number> {
  const lastWave = objects.reduce((last, { teardownWave = 0 }) => Math.max(last, teardownWave), 0);
  const placeOf = ({ kind, teardownWave = 0 }: Orderable): number =>
    (RESTORE_STAGES.indexOf(restoreOf(kind).stage) * (lastWave + 1) + lastWave - teardownWave) *
    objects.length;
  const byUid = new Map(objects.map((object) => [object.uid, object]));
  const [places, entered] = [new Map<string, number>(), new Set<string>()];
  // A chain of owners can be longer than the call stack is deep.
  const stack = objects.toReversed();
  for (let object = stack.at(-1); object; object = stack.at(-1)) {
    if (!entered.has(object.uid)) {
      entered.add(object.uid);
      for (const uid of object.after) if (!entered.has(uid)) stack.push(...[byUid.get(uid) ?? []].flat());
      continue;
    }
    stack.pop();
    const place = object.after.reduce(
      (most, uid) => Math.max(most, (places.get(uid) ?? -1) + 1),
      placeOf(object),
    );
    if (!places.has(object.uid)) places.set(object.uid, place);
  }
  const waves = new Map(
    [...new Set(places.values())].sort((a, b) => a - b).map((place, wave) => [place, wave]),
  );
  return new Map([...places].map(([uid, place]) => [uid, waves.get(place) ?? 0]));
}
