import { recordAt, type Snapshot } from '@sexton/engine';
import { addressOf, describeObject, elapsedMs, Problem, type StepOutcome } from '@sexton/model';
import { deleteAttemptOn, type Row, rowOf } from '@sexton/state';
import { type Caveats, listed, notesFrom } from '../caveats.ts';
import { deletedWith, type Gone } from './deleted-with.ts';

/** `already-absent` is among them, as an owner in the same input may have taken the object first. */
const REMOVED: readonly (StepOutcome | null)[] = [
  'deleted',
  'presumed-deleted',
  'already-absent',
  'terminating',
];
/** Kubernetes' own controllers make these for a workload or a Service. */
const USUALLY_REMADE = /^(Pod|Endpoints|(ReplicaSet|ControllerRevision)\.apps|Job\.batch|EndpointSlice\..*)$/;

/** After this, the same input is another teardown, however the last one ended. */
const TRIED_AGAIN_WITHIN_MS = 86_400_000;

/** What a teardown removed, in all the runs that it took, and what went with that. */
export async function removedBy(
  snapshot: Snapshot,
  id: string,
): Promise<{ objects: Gone[]; notes: Caveats }> {
  const runs = await runsOf(snapshot, id);
  const steps = await snapshot.select('teardown_steps', {
    where: { teardown: { in: runs }, action: 'delete' },
    orderBy: 'teardown',
  });
  const removed = await snapshot.evaluate((view) =>
    steps.flatMap(({ uid, wave, outcome, reason }) => {
      const object = rowOf(view, 'objects', uid);
      const wasSent = runs.includes(deleteAttemptOn(view, uid)?.teardown ?? 0);
      const isRemoved = wasSent || (REMOVED.includes(outcome) && reason !== 'leaving');
      return object && (object.goneAt || object.terminating) && isRemoved
        ? { ...object, teardownWave: wave ?? 0 }
        : [];
    }),
  );
  // What was made again between two runs went twice, and comes back as it was last.
  const latest = new Map(removed.map((each) => [addressOf(each), each]));
  const objects = await deletedWith(snapshot, [...latest.values()]);

  const known = new Set(objects.map(({ uid }) => uid));
  const unrecorded: string[] = [];
  for (const run of runs) {
    const { dependents = [] } = (await recordAt(snapshot, run, 'teardown'))?.entry.plan ?? {};
    const others = dependents.filter(({ uid, kind }) => !known.has(uid) && !USUALLY_REMADE.test(kind));
    const unseen = await snapshot.evaluate((view) =>
      others.filter(({ uid }) => !rowOf(view, 'objects', uid)),
    );
    unrecorded.push(...unseen.map(describeObject));
  }
  const dependents =
    unrecorded.length > 0 &&
    `No watcher recorded these dependents, so they come back only if a controller makes them: ${listed(unrecorded)}.`;
  return { objects, notes: notesFrom({ dependents }) };
}

/** A run that did not finish and those that carried it on are one teardown. */
async function runsOf(snapshot: Snapshot, id: string): Promise<number[]> {
  const [, digits] = /^#?(\d{1,15})$/.exec(id.trim()) ?? [];
  if (!digits && id.trim().toLowerCase() !== 'last')
    throw new Problem('input', `--teardown takes the number that a teardown prints when it ends, or "last".`);
  const latest = await snapshot.select('teardowns', { orderBy: 'position', descending: true, limit: 5 });
  const [chosen] = digits
    ? await snapshot.select('teardowns', { where: { position: Number(digits) } })
    : latest;
  if (!chosen) {
    const others = latest.length > 0 ? ` The latest are ${latest.map(describeRun).join(', ')}.` : '';
    throw new Problem('not-found', `The log has no teardown${digits ? ` #${digits}` : ''}.${others}`);
  }
  const alike = await snapshot.select('teardowns', {
    where: { inputDigest: chosen.inputDigest },
    orderBy: 'position',
  });
  let runs: number[] = [];
  for (const [index, { position, at, endedAs }] of alike.entries()) {
    runs.push(position);
    const next = alike[index + 1];
    const isTriedAgain = endedAs !== 'done' && next && elapsedMs(at, next.at) < TRIED_AGAIN_WITHIN_MS;
    if (endedAs === 'resumed' || isTriedAgain) continue;
    if (position >= chosen.position) break;
    runs = [];
  }
  return runs;
}

function describeRun({ position, by, at }: Row<'teardowns'>): string {
  return `#${position} (${by.username}, ${at})`;
}
