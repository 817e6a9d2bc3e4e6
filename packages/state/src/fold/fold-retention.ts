import { addressOf, type RecordOf } from '@sexton/model';
import { replaceRow, rowOf, type Tables } from '../tables/view.ts';

/** Those in which an object that is gone can still have rows. */
const BY_UID = [
  'objects',
  'seals',
  'ownership',
  'policies',
  'downstreams',
  'attempts',
  'deletions',
  'triggers',
  'generated',
  'teardown_steps',
] as const;

/** From here on it is as if the log had never seen them. */
export function foldForgetting(tables: Tables, { entry }: RecordOf<'forgotten'>): void {
  for (const uid of entry.uids) {
    const object = rowOf(tables, 'objects', uid);
    if (object && (object.gonePosition ?? Number.POSITIVE_INFINITY) > entry.upTo) continue;
    for (const table of BY_UID) replaceRow(tables, table, uid, () => true);
    for (const table of ['names', 'fights'] as const)
      if (object) replaceRow(tables, table, addressOf(object), (row) => row.uid === uid);
  }
  for (const table of ['reads', 'lists', 'audits', 'teardowns', 'gaps'] as const) {
    for (const key of entry[table]) replaceRow(tables, table, key, ({ position }) => position <= entry.upTo);
  }
}
