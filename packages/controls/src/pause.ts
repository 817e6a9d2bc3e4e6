import { type Clock, openAttempts, type Snapshot, type Store } from '@sexton/engine';
import { elapsedMs, identity, identityOf, type Person, Problem, person, SEND_WITHIN_MS } from '@sexton/model';
import { rowOf, WHOLE } from '@sexton/state';
import { z } from 'zod';

const MAX_NOTE_LENGTH = 500;
/** An open attempt is sent within the first half of this time, or never. The second half is for its reply. */
const WAIT_MS = 2 * SEND_WITHIN_MS;
const POLL_MS = 100;

export const pauseState = z.object({
  paused: z.boolean(),
  /** False if Sexton was already in this state. */
  changed: z.boolean(),
  pause: z.object({ position: z.int(), at: z.string(), by: person, note: z.string().nullable() }).nullable(),
  /** Requests from before the pause that have no outcome yet, and may still land. */
  openAttempts: z.array(identity.extend({ rule: z.string().nullable(), process: z.string() })),
  /** Whether there are others, for objects that the caller may not get. */
  hasHiddenAttempts: z.boolean(),
});
export type PauseState = z.infer<typeof pauseState>;

/** Records a pause, after which no attempt can start, and waits for the attempts that are already open. */
export async function pause(
  store: Store,
  clock: Clock,
  note: string | null,
  by: Person,
): Promise<PauseState> {
  if (note !== null && note.length > MAX_NOTE_LENGTH)
    throw new Problem('input', `The note is longer than ${MAX_NOTE_LENGTH} characters.`);
  const state = await store.append((log) => {
    const standing = rowOf(log.view, 'pauses', WHOLE);
    // A user's pause replaces an automatic one, and keeps its note.
    const changed = !standing || standing.by.via === 'self';
    const notes = [note, standing?.note].filter((each) => typeof each === 'string');
    if (changed) log.add({ type: 'paused', by, note: notes.length > 0 ? notes.join(' – ') : null });
    return { paused: true, changed, pause: rowOf(log.view, 'pauses', WHOLE) ?? null };
  });
  for (const startedAt = clock.now(); ; await clock.sleep(POLL_MS)) {
    const open = await store.read((snapshot) => requestsBefore(snapshot, state.pause?.position ?? 0));
    if (open.length === 0 || elapsedMs(startedAt, clock.now()) >= WAIT_MS)
      return { ...state, openAttempts: open, hasHiddenAttempts: false };
  }
}

/** The open attempts from before a position. A create or a patch is listed under its trigger. */
async function requestsBefore(snapshot: Snapshot, position: number): Promise<PauseState['openAttempts']> {
  const open = (await openAttempts(snapshot)).filter((attempt) => attempt.position < position);
  return snapshot.evaluate((view) =>
    open.flatMap(({ uid, rule, process }) =>
      view.rows('objects', uid).map((object) => ({ ...identityOf(object), rule, process })),
    ),
  );
}

export function resume(store: Store, by: Person): Promise<PauseState> {
  return store.append((log) => {
    const changed = rowOf(log.view, 'pauses', WHOLE) !== undefined;
    if (changed) log.add({ type: 'resumed', by });
    return { paused: false, changed, pause: null, openAttempts: [], hasHiddenAttempts: false };
  });
}
