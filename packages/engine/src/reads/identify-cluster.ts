import { digText, type Failure, type KindInfo, NAMESPACE, Problem } from '@sexton/model';
import { rowOf, type View, WHOLE } from '@sexton/state';
import type { Cluster } from '../ports/cluster.ts';
import type { Appender } from '../ports/store.ts';

export interface ClusterIdentity {
  readonly type: 'identified';
  readonly uid: string | null;
  readonly authority: string;
  readonly server: string;
}

const NAMESPACES: KindInfo = {
  kind: NAMESPACE,
  version: 'v1',
  plural: 'namespaces',
  namespaced: false,
  shortNames: [],
  verbs: [],
  categories: [],
};

/** A cluster is its kube-system. An install that may not read that goes by the certificate authority. */
export async function identifyCluster(
  cluster: Cluster,
  signal: AbortSignal,
): Promise<ClusterIdentity | Failure> {
  const reply = await cluster.get(
    NAMESPACES,
    { kind: NAMESPACE, namespace: '', name: 'kube-system' },
    signal,
  );
  if (reply.type === 'absent')
    return { type: 'failed', reason: 'server-error', message: 'kube-system does not exist yet.' };
  if (reply.type === 'failed' && reply.reason !== 'forbidden') return reply;
  const uid = reply.type === 'found' ? (digText(reply.object, 'metadata', 'uid') ?? null) : null;
  return { type: 'identified', uid, authority: cluster.authority, server: cluster.server };
}

/** Another cluster would answer NotFound to everything, and every trigger would look gone. */
export function requireSameCluster(view: View, found: ClusterIdentity): void {
  const pinned = rowOf(view, 'cluster', WHOLE);
  if (!pinned) return;
  const byUid = pinned.uid !== null && found.uid !== null;
  if (byUid ? pinned.uid === found.uid : pinned.authority === found.authority) return;
  const difference = byUid
    ? `kube-system has the uid ${found.uid}, not ${pinned.uid}`
    : 'certificate authority differs';
  throw new Problem(
    'refused',
    `This store belongs to another cluster, first seen at ${pinned.server}. At ${found.server}, ${byUid ? '' : 'the '}${difference}. ` +
      'Check --context, or give this cluster a --store of its own.',
  );
}

export function pinCluster(log: Appender, found: ClusterIdentity): void {
  requireSameCluster(log.view, found);
  const pinned = rowOf(log.view, 'cluster', WHOLE);
  if (pinned && (pinned.uid !== null || found.uid === null)) return;
  log.add({ type: 'cluster-pinned', uid: found.uid, authority: found.authority, server: found.server });
}
