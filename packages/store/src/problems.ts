import { type Head, Problem } from '@sexton/model';

/** There is no store in that place yet, as opposed to one that cannot be used. */
export class NoStore extends Problem {}

/** An import needs an empty store, as two hash chains cannot be joined. */
export function requireEmpty({ position }: Head): void {
  if (position === 0) return;
  throw new Problem(
    'refused',
    `The store has a log of its own, up to record ${position}. Import into a new folder or an empty database.`,
  );
}
