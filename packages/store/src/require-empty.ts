import { type Head, Problem } from '@sexton/model';

/** Two chains cannot be joined. */
export function requireEmpty({ position }: Head): void {
  if (position === 0) return;
  throw new Problem(
    'refused',
    `The store has a log of its own, up to record ${position}. Import into a new folder or an empty database.`,
  );
}
