import type { Appender, Cluster, Executor, Runtime, Store, StoreReader } from '@sexton/engine';
import type { Failure, Kind } from '@sexton/model';
import type { Sealer } from '@sexton/sealing';
import type { LimitFunction } from 'p-limit';
import type { WatcherConfig } from './config.ts';
import type { ShortWatchMode } from './short-watch-mode.ts';

/** The epoch has ended, so the watcher must drop its state and start again. */
export class EpochEnded extends Error {}

export interface WatcherPorts {
  readonly cluster: Cluster;
  readonly executor: Pick<Executor, 'writeRuleStatus' | 'writeEvent'>;
  readonly store: Store;
  readonly runtime: Runtime;
  /** Called when the rules in the log are those of whoever leads: this process, or another. */
  onRulesCurrent(): void;
}

/** What the reflectors of one term and one epoch share. */
export interface WatcherContext extends Pick<WatcherPorts, 'cluster' | 'runtime'> {
  readonly config: WatcherConfig;
  readonly store: StoreReader;
  readonly epoch: number;
  /** Undefined unless redacted values are to be sealed. */
  readonly sealer: Sealer | undefined;
  /** Limits concurrent lists, so that a reconnect does not overload the API server. */
  readonly lists: LimitFunction;
  readonly shortWatchMode: ShortWatchMode;
  /** Appends only within this term and epoch. It throws EpochEnded if the epoch is over, or this work ends it. */
  append<T>(work: (log: Appender) => T): Promise<T>;
  /** Throws if the server is now another cluster's. */
  verifyCluster(): Promise<Failure | null>;
  /** Tells the supervisor that objects of a kind have changed, or that discovery should run again. */
  notifyChange(kind: Kind, needsDiscovery?: boolean): void;
}
