import { homedir } from 'node:os';
import {
  type Cluster,
  type ClusterIdentity,
  COMMAND_PACE,
  type Discovery,
  Executor,
  type ExecutorFactory,
  type ExecutorPorts,
  identifyCluster,
  RateLimiter,
} from '@sexton/engine';
import { BUILD, systemClock } from '@sexton/host';
import { type KubeContext, loadKubeContext } from '@sexton/kube';
import { connectCluster } from '@sexton/kube/connect';
import { type Failure, Problem } from '@sexton/model';
import type { ClusterFlags } from '../flags.ts';

export interface ReachedCluster {
  readonly context: KubeContext;
  readonly cluster: Cluster;
  readonly executorOn: ExecutorFactory;
  readonly identity: ClusterIdentity;
  readonly discovery: Discovery;
}

export function loadContext({ kubeconfig, context }: ClusterFlags): KubeContext {
  return loadKubeContext({ kubeconfig, context, env: process.env, homeDir: homedir() });
}

/** Connects, and proves that the connection works, so that a wrong kubeconfig fails at once. */
export async function reachCluster(flags: ClusterFlags, signal: AbortSignal): Promise<ReachedCluster> {
  const context = loadContext(flags);
  const { cluster, writer } = connectCluster(context, `sexton/${BUILD}`);
  const unusable = ({ reason, message }: Failure): Problem => {
    const isAccess = reason === 'unauthorized' || reason === 'forbidden';
    const advice = isAccess
      ? "Check the context's credentials."
      : 'Check that it is up, and that this is the context you mean.';
    return new Problem(
      'unavailable',
      `Cannot ${isAccess ? 'sign in to' : 'reach'} the cluster at ${cluster.server} (context ${context.name}): ${message} ${advice}`,
    );
  };
  const discovery = await cluster.discover(signal);
  if (discovery.type === 'failed') throw unusable(discovery);
  const identity = await identifyCluster(cluster, signal);
  if (identity.type === 'failed') throw unusable(identity);
  const executorOn: ExecutorFactory = (ports) => new Executor({ ...ports, cluster }, writer);
  return { context, cluster, executorOn, identity, discovery };
}

/** What a command needs to read and write with its caller's rights, at so many requests a second. */
export function commandPorts({ cluster }: ReachedCluster, qps: number): Omit<ExecutorPorts, 'store'> {
  const rateLimiter = new RateLimiter(systemClock, qps, COMMAND_PACE);
  return { cluster, rateLimiter, clock: systemClock, random: Math.random };
}
