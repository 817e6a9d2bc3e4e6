import type { Clock, Cluster, RateLimiter } from '@sexton/engine';

/** The cluster is reached with the caller's own credentials. */
export interface ClusterPorts {
  readonly cluster: Cluster;
  readonly rateLimiter: RateLimiter;
  readonly clock: Clock;
}
