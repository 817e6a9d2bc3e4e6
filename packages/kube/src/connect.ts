import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Cluster, ClusterWriter } from '@sexton/engine';
import { messageOf, Problem } from '@sexton/model';
import { Credentials } from './credentials.ts';
import { httpCluster } from './http-cluster.ts';
import { httpWriter } from './http-writer.ts';
import type { KubeContext } from './kubeconfig.ts';
import { Transport } from './transport.ts';

export interface Connection {
  readonly cluster: Cluster;
  readonly writer: ClusterWriter;
  close(): void;
}

/** This gives out the only way to write to a cluster, so it is not in the package's index. */
export function connectCluster(context: KubeContext, userAgent: string): Connection {
  const url = new URL(context.cluster.server);
  const server = url.origin + url.pathname.replace(/\/$/, '');
  const credentials = new Credentials(context);
  const transport = new Transport(url, credentials, userAgent);
  return {
    cluster: httpCluster(transport, server, authorityOf(context, server)),
    writer: httpWriter(transport),
    close: () => credentials.close(),
  };
}

function authorityOf({ cluster }: KubeContext, server: string): string {
  const { 'certificate-authority': file, 'certificate-authority-data': data } = cluster;
  try {
    const certificates = file ? readFileSync(file, 'utf8') : Buffer.from(data ?? '', 'base64').toString();
    return createHash('sha256')
      .update(certificates.replace(/\s/g, '') || server)
      .digest('hex');
  } catch (error) {
    throw new Problem('input', `Cannot read the kubeconfig's certificate-authority: ${messageOf(error)}.`);
  }
}
