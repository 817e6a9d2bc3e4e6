import { type Head, Problem } from '@sexton/model';

/** An import needs an empty store, as two hash chains cannot be joined. */
export function requireEmpty({ position }: Head): void {
  if (position === 0) return;
  throw new Problem(
    'refused',
    `The store has a log of its own, up to record ${position}. Import into a new folder or an empty database.`,
  );
}
