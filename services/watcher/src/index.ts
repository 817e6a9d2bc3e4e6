export { announceSync } from './announce-sync.ts';
export type { FileRules, WatcherConfig } from './config.ts';
export { runWatcher } from './watcher.ts';
