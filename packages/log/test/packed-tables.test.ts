import { MemoryTables } from '@sexton/state';
import { expect, test } from 'vitest';
import { PackedMap } from '../src/tables/packed-map.ts';
import { PackedTables } from '../src/tables/packed-tables.ts';

const SAME_HASH = ['uid-19312', 'uid-190050'];

test('keys with the same hash are never taken for each other', () => {
  const [one, other] = SAME_HASH;
  const map = new PackedMap();
  expect(map.addAll(SAME_HASH.map((key) => [key, key]))).toEqual([other]);
  expect(map.addAll([[one, 1]])).toEqual([]);
  map.delete(one);
  expect([map.get(one), map.get(other)]).toEqual([undefined, other]);

  map.delete(other);
  expect(map.addAll([[one, 1]])).toEqual([one]);
  expect([map.get(other), [...map]]).toEqual([undefined, [[one, 1]]]);
});

test('packed tables read as plain ones do, while objects go, come back and are forgotten', () => {
  const [unpacked, expected] = [new MemoryTables(), new MemoryTables()];
  const tables = new PackedTables(unpacked);
  const set = (table, uid, rows) => {
    for (const each of [tables, expected]) each.set(table, uid, rows);
  };
  const uids = Array.from({ length: 3001 }, (_, index) => `uid-${index}`);
  for (let step = 0; step < 3 * uids.length; step += 1) {
    const uid = uids[(step * 7) % uids.length];
    const goneAt = step % 10 === 0 ? null : `at ${step}`;
    const object = { uid, kind: 'Pod', namespace: 'apps', implicitOwner: null, name: '\u0000\ud800', goneAt };
    set('objects', uid, step % 11 === 0 ? [] : [object]);
    set('ownership', uid, [{ uid, ownerUid: 'owner', endedAs: step % 13 === 0 ? null : 'gone' }]);
  }

  for (const table of ['objects', 'ownership'] as const) {
    expect(uids.map((uid) => tables.rows(table, uid))).toEqual(uids.map((uid) => expected.rows(table, uid)));
    expect([...tables.partitions(table)].sort()).toEqual([...expected.partitions(table)].sort());
    expect(unpacked.partitions(table).size).toBeLessThan(uids.length / 2);
  }
  expect(tables.lookUp('residents', 'apps')).toEqual(expected.lookUp('residents', 'apps'));
  expect(tables.lookUp('dependents', 'owner')).toEqual(expected.lookUp('dependents', 'owner'));
});
