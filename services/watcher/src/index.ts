export type { FileRules, WatcherConfig } from './config.ts';
export { runWatcher, type WatcherPorts } from './watcher.ts';
