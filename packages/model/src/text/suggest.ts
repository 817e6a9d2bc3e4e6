import { distance } from 'fastest-levenshtein';

/** The candidate that was most likely meant, if any is close enough to be a typo. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = word.slice(0, 200).toLowerCase();
  let best: string | undefined;
  let bestDistance = Math.max(2, Math.floor(typed.length / 3)) + 1;
  for (const candidate of candidates) {
    const known = candidate.toLowerCase();
    const extendsIt =
      known.length >= 4 && typed.length >= 4 && (typed.startsWith(known) || known.startsWith(typed));
    const apart = Math.min(distance(typed, known), extendsIt ? 2.5 : Number.POSITIVE_INFINITY);
    if (apart < bestDistance && apart < typed.length) [best, bestDistance] = [candidate, apart];
  }
  return best;
}

/** A sentence to append to an error, or nothing. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const guess = closest(word, candidates);
  return guess === undefined ? '' : ` Did you mean "${guess}"?`;
}

/** Whether two long names are so alike that one is probably the other, mistyped. */
export function isSlipOf(typed: string, known: string): boolean {
  return distance(typed.toLowerCase(), known.toLowerCase()) <= 3;
}
