import type { Clock, Cluster, Pacer } from '@sexton/core';

/** The cluster is reached with the caller's own credentials. */
export interface ClusterPorts {
  readonly cluster: Cluster;
  readonly pacer: Pacer;
  readonly clock: Clock;
}
