import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { Logger } from '@sexton/engine';
import { sha256, stringifyJson } from '@sexton/model';
import type { Queries } from '@sexton/protocol';
import type { PastCluster } from '@sexton/queries';
import Fastify, { type FastifyRequest } from 'fastify';
import { HttpError } from '../http-error.ts';
import type { Api } from '../server.ts';
import { kubernetesRoutes } from './routes.ts';

export interface PastApi extends Api {
  readonly token: string;
  /** In PEM. It is its own authority. */
  readonly certificate: string;
}

/** Serves one moment of the past on a free loopback port. It has TLS because kubectl sends a token over nothing else. */
export async function startPastApi(
  queries: Pick<Queries, 'objects'>,
  cluster: PastCluster,
  logger: Logger,
): Promise<PastApi> {
  const { generate } = await import('selfsigned');
  const { cert, private: key } = await generate([{ name: 'commonName', value: 'sexton at' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }],
  });
  const token = randomBytes(24).toString('hex');
  const digestOf = (header = ''): Buffer => Buffer.from(sha256(header));
  const queriesFor = async ({ headers }: FastifyRequest): Promise<Pick<Queries, 'cluster' | 'objects'>> => {
    if (!timingSafeEqual(digestOf(headers.authorization), digestOf(`Bearer ${token}`)))
      throw new HttpError(401, 'unauthorized', 'This server takes only the token in its own kubeconfig.');
    return { cluster: async () => cluster, objects: queries.objects };
  };

  const app = Fastify({ https: { cert, key }, forceCloseConnections: true });
  app.setReplySerializer((payload) => stringifyJson(payload));
  await app.register(kubernetesRoutes(queriesFor, logger, cluster.at));
  const url = await app.listen({ host: '127.0.0.1', port: 0 });
  return { url, token, certificate: cert, close: () => app.close() };
}
