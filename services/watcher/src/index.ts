export type { WatcherConfig } from './config.ts';
export { runWatcher, type WatcherPorts } from './watcher.ts';
