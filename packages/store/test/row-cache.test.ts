import { MemoryTables, Overlay } from '@sexton/state';
import { expect, test } from 'vitest';
import { RowCache } from '../src/postgres/row-cache.ts';

const checkpoint = (position, hash = `h${position}`, rebuildId = 'g') => ({ position, hash, rebuildId });
const ROWS = [{ address: 'a', uid: 'u' }];

/** It has read `quiet` at position 1, and written `busy` at position 2. */
function warmCache() {
  const cache = new RowCache();
  cache.at(checkpoint(1), true).offer('names', 'quiet', ROWS);
  const commit = new Overlay(new MemoryTables());
  commit.set('names', 'busy', ROWS);
  cache.advance(commit, new MemoryTables(), checkpoint(2));
  return cache;
}

const hitsIn = (view) => ['quiet', 'busy', 'late'].filter((key) => view.get('names', key));

test.each([
  ['at the last commit', checkpoint(2), ['quiet', 'busy']],
  ['a commit behind', checkpoint(1), ['quiet']],
  ["after another process's append", checkpoint(3), []],
  ['of a log that a failover has replaced', checkpoint(2, 'other'), []],
  ['after a rebuild', checkpoint(2, 'h2', 'rebuilt'), []],
])('a snapshot %s gets only what held then', (_name, at, hits) => {
  expect(hitsIn(warmCache().at(at, false))).toEqual(hits);
});

test('what a snapshot reads once it is behind is kept only if it has not changed since', () => {
  const cache = warmCache();
  const behind = cache.at(checkpoint(1), false);
  behind.offer('names', 'late', ROWS);
  behind.offer('names', 'busy', []);
  expect(['late', 'busy'].map((key) => cache.at(checkpoint(2), true).get('names', key))).toEqual([
    ROWS,
    ROWS,
  ]);
  cache.at(checkpoint(3), true).offer('names', 'late', ROWS);
  expect(hitsIn(behind)).toEqual([]);
});

test('a commit invalidates the index keys that a row leaves and enters, and a table that was known to be empty', () => {
  const [cache, before] = [new RowCache(), new MemoryTables()];
  const reference = (ownerUid) => [{ uid: 'u', ownerUid, endedAs: null }];
  before.set('ownership', 'u', reference('old'));
  const first = cache.at(checkpoint(1), true);
  for (const owner of ['old', 'new', 'other'])
    first.offer('dependents', owner, before.lookUp('dependents', owner));
  first.setEmpty('names', true);
  expect(first.get('names', 'any')).toEqual([]);

  const commit = new Overlay(before);
  commit.set('ownership', 'u', reference('new'));
  commit.set('names', 'one', ROWS);
  cache.advance(commit, before, checkpoint(2));
  first.offer('dependents', 'new', []);
  const second = cache.at(checkpoint(2), true);
  expect([
    ...['old', 'new', 'other'].map((owner) => second.get('dependents', owner)),
    second.get('names', 'one'),
    second.get('names', 'any'),
    first.get('names', 'one'),
  ]).toEqual([undefined, undefined, [], ROWS, [], undefined]);
});

test.each([
  ['another table', { reads: 3, names: 2, 'names/*': 2 }, ['quiet', 'busy']],
  ["the partition of its record's subject", { names: 3 }, ['quiet']],
  ['other partitions', { names: 3, 'names/*': 3 }, []],
])(
  'after another process has changed %s, only what that may have touched is dropped',
  (_name, marks, hits) => {
    const cache = warmCache();
    cache.catchUp(checkpoint(3), { marks, subjects: ['busy'] });
    expect(hitsIn(cache.at(checkpoint(3), true))).toEqual(hits);
  },
);

test('a table that was empty is no longer taken to be so once its entries have been evicted', () => {
  const cache = new RowCache();
  cache.at(checkpoint(1), true).setEmpty('names', true);
  const commit = new Overlay(new MemoryTables());
  for (let index = 0; index <= 10_000; index += 1) commit.set('names', `n${index}`, ROWS);
  cache.advance(commit, new MemoryTables(), checkpoint(2));
  expect(cache.at(checkpoint(2), true).get('names', 'n0')).toBeUndefined();
});
