import { didYouMean, Problem } from '@sexton/core';

export const PAGE_LIMIT = { default: 500, max: 100_000 };

export interface PageQuery {
  readonly limit?: number | undefined;
  /** The `next` of the page before. */
  readonly cursor?: string | undefined;
}

/** One page of rows that `select` gives in descending order of a position. */
export async function pageOf<R>(
  { limit = PAGE_LIMIT.default, cursor }: PageQuery,
  select: (position: { below: number } | undefined, limit: number) => Promise<R[]>,
  positionOf: (row: R) => number,
): Promise<{ rows: R[]; next: string | null }> {
  if (limit < 1 || limit > PAGE_LIMIT.max)
    throw new Problem('input', `The limit must be from 1 to ${PAGE_LIMIT.max}.`);
  if (cursor !== undefined && !/^\d{1,15}$/.test(cursor))
    throw new Problem('input', 'The cursor must be the "next" of an earlier page.');
  const found = await select(cursor === undefined ? undefined : { below: Number(cursor) }, limit + 1);
  const last = found.length > limit ? found[limit - 1] : undefined;
  return { rows: found.slice(0, limit), next: last ? String(positionOf(last)) : null };
}

/** Reads a filter of one or more choices, with commas between. */
export function parseChoices<Choice extends string>(
  noun: string,
  text: string,
  choices: readonly Choice[],
): Choice[] {
  return text.split(',').map((typed) => {
    const choice = choices.find((each) => each === typed.trim().toLowerCase());
    if (choice) return choice;
    throw new Problem(
      'input',
      `Unknown ${noun} "${typed}".${didYouMean(typed, choices) || ` The ${noun}s are ${choices.join(', ')}.`}`,
    );
  });
}
