import type { Clock, Logger, Reviewer, Store } from '@sexton/engine';
import { messageOf, Problem, stringifyJson } from '@sexton/model';
import { type Operations, operationsOn } from '@sexton/protocol';
import Fastify, { type FastifyInstance, type FastifyRequest } from 'fastify';
import { auditWebhook } from './audit-webhook.ts';
import { localAuthenticator, tokenAuthenticator } from './authenticator.ts';
import { type Certificate, reloadCertificate } from './certificate.ts';
import { consoleFiles, PAGES } from './console-files.ts';
import { HttpError, STATUS_OF } from './http-error.ts';
import { kubernetesRoutes } from './kubernetes/routes.ts';
import { createMetrics } from './metrics.ts';
import { apiRoutes } from './routes.ts';
import { createScheduler, disconnectSignal, type QueryThreads } from './scheduler.ts';

export interface ApiOptions {
  readonly host: string;
  readonly port: number;
  readonly store: Store;
  readonly clock: Clock;
  /** Without it the API takes no token, and answers only on loopback. */
  readonly reviewer?: Reviewer | undefined;
  readonly logger: Logger;
  /** Without it, a process serves only its probes and metrics. */
  readonly servesQueries: boolean;
  /** Keeps long queries from blocking the engine and the probes. Without it, all run on the main thread. */
  readonly threads?: QueryThreads;
  /** The folder of the built console, which is served beside the API. */
  readonly consoleDir?: string;
  /** A path such as `/sexton`, under which everything is served as well, for a proxy that passes it on. */
  readonly basePath?: string | undefined;
  /** Gives the present certificate, or throws if its files cannot be used. */
  readonly tls?: (() => Certificate) | undefined;
  /** Gives the webhook's present token. Without it there is no webhook. */
  readonly auditToken?: (() => string) | undefined;
}

export interface Api {
  readonly url: string;
  close(): Promise<void>;
}

const MAX_REQUEST_BYTES = 8 * 1024 * 1024;

const OWN_PATHS = [...PAGES, '/api', '/assets', '/at', '/audit', '/healthz', '/metrics', '/readyz'];

/** Whether a path begins as one of Sexton's own does, so that it could not be told from it as a base path. */
export function isOwnPath(path: string): boolean {
  return OWN_PATHS.includes(`/${path.split('/')[1]}`);
}

export async function startApi(options: ApiOptions): Promise<Api> {
  const { host, port, store, clock, reviewer, logger, servesQueries, tls, auditToken, consoleDir, threads } =
    options;
  const { basePath } = options;
  const app = Fastify({
    rewriteUrl: ({ url = '/' }) =>
      basePath && url.startsWith(`${basePath}/`) ? url.slice(basePath.length) : url,
    https: tls?.() ?? null,
    bodyLimit: MAX_REQUEST_BYTES,
    forceCloseConnections: true,
    requestTimeout: 30_000,
  });
  if (tls) reloadCertificate(app.server, tls, logger);
  answerErrorsAsJson(app, logger);
  app.setReplySerializer((payload) => stringifyJson(payload));
  const operations = operationsOn(store, clock, reviewer ? 'token' : 'api');
  const scheduled = threads && createScheduler(operations, threads);
  const operationsFor = ({ socket }: FastifyRequest): Operations =>
    scheduled?.(disconnectSignal(socket)) ?? operations;
  const authenticate = reviewer
    ? tokenAuthenticator(operationsFor, store, reviewer, { clock, logger })
    : localAuthenticator(operationsFor);
  const metrics = createMetrics(operations);

  if (basePath) app.get(basePath, (_request, reply) => reply.redirect(`${basePath}/`));
  // Neither probe looks at the cluster: a restart would not cure a blind kind.
  app.get('/healthz', async () => 'ok\n');
  app.get('/readyz', async (_request, reply) =>
    store.head().then(
      () => 'ok\n',
      () => reply.code(503).send('The store cannot be reached.\n'),
    ),
  );
  app.get('/metrics', async (_request, reply) =>
    reply.type(metrics.contentType).send(await metrics.render()),
  );
  if (servesQueries)
    await app.register(apiRoutes(authenticate, clock, store.writer.build), { prefix: '/api/v1' });
  if (servesQueries) await app.register(kubernetesRoutes(authenticate, logger), { prefix: '/at/:at' });
  if (servesQueries && consoleDir) await app.register(consoleFiles(consoleDir));
  if (auditToken) await app.register(auditWebhook(operations, auditToken));

  const url = await app.listen({ host, port }).catch((error: unknown) => {
    throw new Problem(
      'refused',
      `Cannot listen on ${host}:${port}: ${messageOf(error)}. Choose another address with --listen.`,
    );
  });
  return { url, close: () => app.close() };
}

function answerErrorsAsJson(app: FastifyInstance, logger: Logger): void {
  app.addHook('onRequest', async (_request, reply) => {
    reply.header('X-Content-Type-Options', 'nosniff').header('Cache-Control', 'no-store');
  });
  app.setNotFoundHandler((_request, reply) =>
    reply.code(404).send({ error: { code: 'no-route', message: 'There is no such route.' } }),
  );
  app.setErrorHandler((error: Error & { statusCode?: number }, request, reply) => {
    const send = (status: number, code: string, message = error.message): unknown =>
      reply.code(status).send({ error: { code, message } });
    if (error instanceof Problem) return send(STATUS_OF[error.kind], error.kind);
    if (error instanceof HttpError) {
      reply.headers(error.status === 401 ? { 'WWW-Authenticate': 'Bearer' } : { 'Retry-After': 5 });
      return send(error.status, error.code);
    }
    if (error.statusCode && error.statusCode < 500) return send(error.statusCode, 'input');
    logger.warn({ route: request.routeOptions.url, cause: error.stack }, 'A request failed.');
    return send(500, 'internal', "The request failed. The server's log has the cause.");
  });
}
