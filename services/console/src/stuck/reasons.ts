import type { Blocker } from '@sexton/queries';

export const REASONS: Readonly<Record<Blocker['reason'], string>> = {
  finalizer: 'finalizer not removed',
  'api-unavailable': 'API does not answer',
  'dead-webhook': 'webhook does not answer',
  'in-use': 'still uses it',
  'node-down': 'Node is down',
  'shutting-down': 'still shutting down',
  'not-deleted': 'not deleted yet',
  unseen: 'waits for something unseen',
};
