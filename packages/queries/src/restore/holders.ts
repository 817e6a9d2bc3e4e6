import { type Note, toManifest } from '@sexton/controllers';
import type { Snapshot } from '@sexton/engine';
import { pagesOf } from '@sexton/log';
import {
  annotationOf,
  decodeRecord,
  isClusterMade,
  isJsonObject,
  type Json,
  keyOfAttempt,
  MARKS,
  SLOTS,
} from '@sexton/model';
import { bodyOf, objectNamed, type Row, redactStored, rowOf, type View, WHOLE } from '@sexton/state';
import { diffOf, yamlOf } from '../version-diff.ts';
import type { Version } from './versions.ts';

/** For each of some live objects that a restore has created, the uid of the deleted object that it stands for. */
export async function restoredUids(
  snapshot: Snapshot,
  objects: readonly (Json | undefined)[],
): Promise<(string | undefined)[]> {
  const keys = objects.map((object) => annotationOf(object, MARKS.creation) ?? '');
  const positions = keys.flatMap((key) => /^\d{1,15}(?=@)/.exec(key)?.map(Number) ?? []);
  const uids = new Map<string, string>();
  for await (const page of positions.length > 0 ? pagesOf(snapshot, { positions }) : []) {
    for (const { entry, position, at } of page.map(decodeRecord))
      if (entry.type === 'attempt' && entry.slot === SLOTS.restore)
        uids.set(keyOfAttempt(position, at), entry.uid);
  }
  return keys.map((key) => uids.get(key));
}

/** What has an object's name now. */
export interface Holder {
  readonly object: Row<'objects'>;
  readonly body: Json | undefined;
  /** An earlier run of the restore has created it. */
  readonly isRestored: boolean;
}

/** By the uid of the object to restore. */
export async function holdersOf(
  snapshot: Snapshot,
  versions: readonly Version[],
): Promise<Map<string, Holder>> {
  const living = await snapshot.evaluate((view) =>
    versions.flatMap(({ object: { uid, ...name } }) => {
      const object = objectNamed(view, name);
      return object?.goneAt === null ? { uid, object, body: bodyOf(view, object.uid) } : [];
    }),
  );
  const standsFor = await restoredUids(
    snapshot,
    living.map(({ body }) => body),
  );
  return new Map(
    living.map(({ uid, ...holder }, index) => [uid, { ...holder, isRestored: standsFor[index] === uid }]),
  );
}

/** What it means for an object that its name is held. Of all that a namespace held, only what it lacks is wanted. */
export function noteOn({ object }: Version, holder: Holder, onlyLacking: boolean): Note | undefined {
  if (holder.isRestored) return { code: 'restored', message: 'An earlier run has created it.' };
  if (holder.object.terminating)
    return {
      code: 'name-taken',
      message: 'It is still terminating, and can be created only once it is gone.',
    };
  if (holder.object.uid === object.uid)
    return { code: 'exists', message: 'It still exists, and nothing is overwritten.' };
  if (isClusterMade(object)) return undefined;
  const message = `Another object has its name now, with the uid ${holder.object.uid}.`;
  return { code: onlyLacking ? 'exists' : 'name-taken', message };
}

/** From an object as it is, to what a restore would make of it. */
export function diffTo(view: View, { object, past }: Version, holder: Holder): string[] | null {
  const now = structuredClone(holder.body);
  if (!past || !isJsonObject(now)) return null;
  redactStored(now, object.kind, rowOf(view, 'cluster', WHOLE));
  const [before = '', after = ''] = [now, past.body].map((body) => yamlOf(toManifest(object.kind, body)));
  const { diff, diffTruncated } = diffOf(before, after);
  return diffTruncated ? [...diff, '(The rest of the diff is left out.)'] : diff;
}
