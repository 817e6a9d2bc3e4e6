export { flush } from './flush.ts';
export { MemoryStore } from './memory/memory-store.ts';
export { NoStore } from './no-store.ts';
export {
  isPostgresUrl,
  type OpenOptions,
  openStoreAt,
  parseStoreLocation,
  type StoreRole,
} from './open-store.ts';
export { monitorContinuity } from './rollback/monitor-continuity.ts';
