export { applyRestoration } from './apply.ts';
export type { OpenedItem, RestoreResult } from './entry.ts';
