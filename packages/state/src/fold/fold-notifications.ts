import type { RecordOf } from '@sexton/model';
import { putRow, replaceRow, type Tables } from '../tables/view.ts';

export function foldNotification(tables: Tables, { entry, position, at }: RecordOf<'notification'>): void {
  const { type: _, receivers, message, ...told } = entry;
  putRow(tables, 'topics', { ...told, at });
  if (!message) return;
  for (const receiver of receivers)
    putRow(tables, 'outbox', { position, receiver, at, message, failures: 0, failure: null, retryAt: null });
}

export function foldDelivery(tables: Tables, { entry }: RecordOf<'delivery'>): void {
  const { notification, receiver, failure, retryAt } = entry;
  const owed = tables.rows('outbox', String(notification)).find((row) => row.receiver === receiver);
  const retry =
    owed && failure ? { ...owed, failures: owed.failures + 1, failure: failure.message, retryAt } : undefined;
  replaceRow(tables, 'outbox', String(notification), (row) => row === owed, retry);
}
