import type { Person } from './person.ts';

/** How Sexton can tell that its store has gone back in time, or may have. */
export type Rollback = 'copied' | 'imported' | 'promoted' | 'records-lost';

const SIGNS: Readonly<Record<Rollback, string>> = {
  copied: 'The store was restored from a backup, or copied.',
  imported: 'The store was imported from a file.',
  promoted: 'The database has failed over or been recovered, and nothing shows that it kept every record.',
  'records-lost': 'The store has gone back in time, and lacks records that Sexton has seen in it.',
};

/** The pause that Sexton records by itself. Its note names no object, so any caller may read it. */
export function pauseFor(rollback: Rollback): { by: Person; note: string } {
  return {
    by: { username: 'Sexton', via: 'self' },
    note: `${SIGNS[rollback]} It may no longer show that someone had stopped a deletion.`,
  };
}

/** Who paused Sexton and when, as a sentence. If it did so itself, also why. */
export function describePause({ by, at, note }: { by: Person; at: string; note: string | null }): string {
  return by.via === 'self'
    ? `Sexton paused itself at ${at}. ${note}`
    : `${by.username} paused Sexton at ${at}.`;
}
