import { expect, test } from 'vitest';
import { pageOf, parseChoices, readPageQuery, searchPages } from '../src/paging.ts';

const ROWS = Array.from({ length: 30_000 }, (_, index) => 30_000 - index);
const itself = (row) => row;
const select = async (position, limit) =>
  ROWS.filter((row) => row < (position?.below ?? Number.POSITIVE_INFINITY)).slice(0, limit);
const search = (query, isWanted) =>
  searchPages(
    query,
    async (step) => {
      const { rows, next } = await pageOf(step, select, itself);
      return { rows: rows.filter(isWanted), next };
    },
    itself,
  );

test.each([
  [{ limit: 2 }, [30_000, 29_999], '29999'],
  [{ limit: 2, cursor: '4' }, [3, 2], '2'],
  [{ limit: 2, cursor: '3' }, [2, 1], null],
  [{ cursor: '1' }, [], null],
])('the page for %j has a cursor only if more rows follow', async (query, rows, next) => {
  expect(await pageOf(query, select, itself)).toEqual({ rows, next });
});

test.each([
  [{ limit: 0 }, 'The limit must be from 1 to 100000.'],
  [{ limit: 100_001 }, 'The limit must be from 1 to 100000.'],
  [{ cursor: 'abc' }, 'The cursor must be the "next" of an earlier page.'],
])('%j is refused', (query, message) => {
  expect(() => readPageQuery(query)).toThrow(message);
});

test('a search fills its page from several reads, and continues after its last row', async () => {
  const isRound = (row) => row % 1000 === 0;
  expect(await search({ limit: 2 }, isRound)).toEqual({ rows: [30_000, 29_000], next: '29000' });
  expect(await search({ limit: 2, cursor: '29000' }, isRound)).toEqual({
    rows: [28_000, 27_000],
    next: '27000',
  });
});

test('a search that finds nothing in 20,000 rows gives an empty page, and the next page goes on from there', async () => {
  const first = await search({}, (row) => row === 7);
  expect(first).toEqual({ rows: [], next: '10001' });
  expect(await search({ cursor: first.next }, (row) => row === 7)).toEqual({ rows: [7], next: null });
});

test('choices ignore case and spaces, and a mistyped one gets a suggestion', () => {
  expect(parseChoices('state', 'Held, failing', ['held', 'failing'])).toEqual(['held', 'failing']);
  expect(() => parseChoices('state', 'hold', ['held', 'failing'])).toThrow('Did you mean "held"?');
});
