import type { Appender, Cluster, Runtime, StoreReader } from '@sexton/engine';
import type { Failure, Kind } from '@sexton/model';
import type { LimitFunction } from 'p-limit';
import type { WatcherConfig } from './config.ts';
import type { WatchPace } from './watch-pace.ts';

/** All that the watcher has gathered belongs to an epoch that has ended. It starts again. */
export class EpochEnded extends Error {}

/** What the feeds of one term and one epoch share. */
export interface Recording {
  readonly config: WatcherConfig;
  readonly cluster: Cluster;
  readonly store: StoreReader;
  readonly runtime: Runtime;
  readonly epoch: number;
  /** Bounds how many lists run at once, so that a reconnect is never a storm. */
  readonly lists: LimitFunction;
  readonly watchPace: WatchPace;
  /** Conditional on the term and on the epoch. Throws EpochEnded, also when this work ended it. */
  append<T>(work: (log: Appender) => T): Promise<T>;
  /** Throws if the server is now another cluster's. */
  verifyCluster(): Promise<Failure | null>;
  /** Says that objects of a kind have changed, or that the kinds themselves may have. */
  reconsider(kind: Kind, isKindInDoubt?: boolean): void;
}
