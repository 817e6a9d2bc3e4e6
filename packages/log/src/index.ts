export { BrokenLog, checkedLog, foldPage, lastPositionOf } from './checked-log.ts';
export {
  digestOfKept,
  type KeptRecord,
  lastPruning,
  type Partition,
  readSnapshot,
  requireSamePruning,
  toSnapshotParts,
} from './cut-snapshot.ts';
export type { ExportHeader } from './export/format.ts';
export { brokenLogIn, damagedExport, type ExportFile, readExport } from './export/read-export.ts';
export { writeExport } from './export/write-export.ts';
export { pagesOf } from './paging.ts';
export { PackedTables } from './tables/packed-tables.ts';
