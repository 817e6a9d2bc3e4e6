import { decodeRecord, EMPTY_HEAD, sealRecords } from '@sexton/model';
import { replay } from '@sexton/verify';
import { expect } from 'vitest';
import { MemoryDatabase, MemoryStore } from '../../packages/store/src/memory/memory-store.ts';

export const storeOn = (database, clock?) =>
  new MemoryStore({ build: 'test', process: 'test' }, clock, database);

/** Replays a world's log as changed by someone who then made the chain whole again. Gives the types of the mismatches. */
export async function replayForged({ database: honest }, forge) {
  const records = structuredClone(honest.log.map(decodeRecord));
  const find = (type, fits = () => true) => records.find(({ entry }) => entry.type === type && fits(entry));
  const blank = (record) =>
    Object.assign(record, { entry: { type: 'pass', objects: 0, differences: 0 }, body: null });
  const all = (type) => records.filter(({ entry }) => entry.type === type);
  forge({ find, all, blank, deleting: find('decision', ({ action }) => action === 'delete') });
  const database = new MemoryDatabase();
  database.log.push(...sealRecords(EMPTY_HEAD, records));
  database.head = database.log.at(-1);
  const report = await replay(storeOn(database));
  expect(report.chainIntact).toBe(true);
  return report.mismatches.map(({ type }) => type);
}
