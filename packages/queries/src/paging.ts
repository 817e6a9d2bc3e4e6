import { didYouMean, Problem } from '@sexton/model';

export const PAGE_LIMIT = { default: 500, max: 100_000 };

export interface PageQuery {
  readonly limit?: number | undefined;
  /** The `next` of the page before. */
  readonly cursor?: string | undefined;
}

export function readPageQuery(
  { limit, cursor }: PageQuery,
  bounds = PAGE_LIMIT,
): { limit: number; before: number | undefined } {
  if (limit !== undefined && (limit < 1 || limit > bounds.max))
    throw new Problem('input', `The limit must be from 1 to ${bounds.max}.`);
  if (cursor !== undefined && !/^\d{1,15}$/.test(cursor))
    throw new Problem('input', 'The cursor must be the "next" of an earlier page.');
  return { limit: limit ?? bounds.default, before: cursor === undefined ? undefined : Number(cursor) };
}

/** One page of rows that `select` gives in descending order of a position. */
export async function pageOf<R>(
  query: PageQuery,
  select: (position: { below: number } | undefined, limit: number) => Promise<R[]>,
  positionOf: (row: R) => number,
): Promise<{ rows: R[]; next: string | null }> {
  const { limit, before } = readPageQuery(query);
  const found = await select(before === undefined ? undefined : { below: before }, limit + 1);
  const last = found.length > limit ? found[limit - 1] : undefined;
  return { rows: found.slice(0, limit), next: last ? String(positionOf(last)) : null };
}

const SEARCH = { step: 500, maxRows: 20_000 };

/** Builds a page with a filter that no index supports. After scanning too many rows it returns a short page. */
export async function searchPages<R>(
  query: PageQuery,
  readFiltered: (step: PageQuery) => Promise<{ rows: R[]; next: string | null }>,
  positionOf: (row: R) => number,
): Promise<{ rows: R[]; next: string | null }> {
  const { limit } = readPageQuery(query);
  const found: R[] = [];
  let { cursor } = query;
  for (let seen = 0; seen < SEARCH.maxRows; seen += SEARCH.step) {
    const { rows, next } = await readFiltered({ cursor, limit: SEARCH.step });
    found.push(...rows);
    const last = found[limit - 1];
    if (last && found.length > limit) return { rows: found.slice(0, limit), next: String(positionOf(last)) };
    if (next === null) return { rows: found, next };
    cursor = next;
  }
  return { rows: found, next: cursor ?? null };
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
