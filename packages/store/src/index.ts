export { findSocketFolder } from './embedded/socket-folder.ts';
export { flush } from './flush.ts';
export { MemoryDatabase, MemoryStore } from './memory/memory-store.ts';
export {
  isPostgresUrl,
  type OpenMode,
  type OpenOptions,
  openStoreAt,
  parseStoreLocation,
} from './open-store.ts';
export { NoStore } from './problems.ts';
export { monitorContinuity } from './rollback/monitor-continuity.ts';
