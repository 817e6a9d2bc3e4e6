import { MemoryTables, Overlay } from '@sexton/core';
import { expect, test } from 'vitest';
import { RowCache } from '../src/postgres/row-cache.ts';

const moment = (position, hash = `h${position}`, generation = 'g') => ({ position, hash, generation });
const ROWS = [{ address: 'a', uid: 'u' }];

/** It has read `quiet` at position 1, and written `busy` at position 2. */
function warmCache() {
  const cache = new RowCache();
  cache.at(moment(1), true).offer('names', 'quiet', ROWS);
  const commit = new Overlay(new MemoryTables());
  commit.set('names', 'busy', ROWS);
  cache.advance(commit, moment(2));
  return cache;
}

const hitsIn = (view) => ['quiet', 'busy', 'late'].filter((key) => view.get('names', key));

test.each([
  ['at the last commit', moment(2), ['quiet', 'busy']],
  ['a commit behind', moment(1), ['quiet']],
  ["after another process's append", moment(3), []],
  ['of a log that a failover has replaced', moment(2, 'other'), []],
  ['after a rebuild', moment(2, 'h2', 'rebuilt'), []],
])('a snapshot %s gets only what held then', (_name, at, hits) => {
  expect(hitsIn(warmCache().at(at, false))).toEqual(hits);
});

test('what a snapshot reads once it is behind is not kept, and it gets nothing once the cache has started afresh', () => {
  const cache = warmCache();
  const behind = cache.at(moment(1), false);
  behind.offer('names', 'late', ROWS);
  expect(hitsIn(cache.at(moment(2), true))).toEqual(['quiet', 'busy']);
  cache.at(moment(3), true).offer('names', 'late', ROWS);
  expect(hitsIn(behind)).toEqual([]);
});
