import type { ServerResponse } from 'node:http';
import type { Logger } from '@sexton/engine';
import { Problem, splitKind } from '@sexton/model';
import type { Queries } from '@sexton/protocol';
import type { Caveats, PastCluster } from '@sexton/queries';
import type { FastifyPluginAsync, FastifyReply, FastifyRequest } from 'fastify';
import { concurrencyLimit } from '../concurrency-limit.ts';
import { HttpError, STATUS_OF } from '../http-error.ts';
import { discoveryAt } from './discovery.ts';
import { resourceAt, splitPath } from './request-path.ts';
import { getObject, listObjects, positionIn, type Reading, watchObjects } from './resources.ts';
import { reviewAt } from './reviews.ts';

/** Authenticates a request, and gives the queries that its sender may use. */
type QueriesFor = (request: FastifyRequest) => Promise<Pick<Queries, 'cluster' | 'objects'>>;

const REASONS: Readonly<Record<number, string>> = {
  400: 'BadRequest',
  401: 'Unauthorized',
  403: 'Forbidden',
  404: 'NotFound',
  405: 'MethodNotAllowed',
  429: 'TooManyRequests',
  503: 'ServiceUnavailable',
};

/** The cluster as it was, as a Kubernetes API that can only be read. The time is `at`, or else the prefix's parameter of that name. */
export function kubernetesRoutes(queriesFor: QueriesFor, logger: Logger, at?: string): FastifyPluginAsync {
  // kubectl asks for every group of discovery at once.
  const reads = concurrencyLimit(500, 'requests about the past');
  const watches = concurrencyLimit(500, 'watches of the past');

  return async (app) => {
    app.removeAllContentTypeParsers();
    app.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
    app.setErrorHandler((error: Error & { statusCode?: number }, _request, reply) => {
      const code = codeOf(error);
      if (code < 500 || error instanceof Problem) return sendStatus(reply, code, error.message);
      logger.warn({ cause: error.stack }, 'A request about the past failed.');
      return sendStatus(reply, 500, "The request failed. The server's log has the cause.");
    });
    // Authenticates before the body is read.
    app.addHook('onRequest', async (request) => void (await queriesFor(request)));

    app.all<{ Params: { '*': string; at?: string }; Body?: Buffer }>('/*', (request, reply) => {
      const parameters = new URLSearchParams(request.url.replace(/^[^?]*/, ''));
      const path = request.params['*'].replace(/\/$/, '');
      if (request.method !== 'GET' && request.method !== 'HEAD') {
        const review = request.method === 'POST' && reviewAt(path, request.body);
        return review
          ? reply.code(201).send(review)
          : sendStatus(reply, 405, 'This is the past, which can only be read.');
      }
      const isWatch = ['true', '1'].includes(parameters.get('watch') ?? '');
      return (isWatch ? watches : reads)(async () => {
        const queries = await queriesFor(request);
        const cluster = await clusterFor(queries, at ?? request.params.at ?? '', parameters);
        const warn = warningsOn(reply);
        warn(cluster.unseen);
        const discovery = discoveryAt(path, cluster);
        if (discovery) return discovery;
        const reading = {
          ...targetOf(path, cluster),
          queries,
          cluster,
          parameters,
          accept: request.headers.accept ?? '',
          warn,
        };
        if (isWatch) return watchObjects(reading, () => hijack(reply));
        return reading.name === undefined ? listObjects(reading) : getObject(reading);
      });
    });
  };
}

async function clusterFor(
  queries: Pick<Queries, 'cluster'>,
  at: string,
  parameters: URLSearchParams,
): Promise<PastCluster> {
  // A client would take a 404 to mean that an object did not exist.
  const cluster = await queries.cluster({ at }).catch((error: unknown) => {
    throw error instanceof Problem && error.kind === 'not-found'
      ? new Problem('input', error.message)
      : error;
  });
  return { ...cluster, position: Number(positionIn(parameters.get('continue')) ?? cluster.position) };
}

function targetOf(
  path: string,
  { kinds }: PastCluster,
): Pick<Reading, 'info' | 'namespace' | 'name' | 'subresource'> {
  const { apiVersion = '', rest = [] } = splitPath(path.split('/')) ?? {};
  const target = resourceAt(kinds, apiVersion, rest);
  if (target && [undefined, 'status'].includes(target.subresource)) return target;
  if (target) throw new Problem('input', `Sexton records objects, and not their "${target.subresource}".`);
  const group = apiVersion.replace(/\/?[^/]*$/, '');
  const other = kinds.find(
    (info) =>
      splitKind(info.kind).group === group &&
      rest.includes(info.plural) &&
      !apiVersion.endsWith(info.version),
  );
  if (other)
    throw new Problem(
      'input',
      `Sexton has ${other.kind} only as ${other.version}, which the cluster preferred.`,
    );
  throw new Problem('not-found', 'the server could not find the requested resource');
}

function warningsOn(reply: FastifyReply): (notes: Caveats) => void {
  const messages = new Set<string>();
  return (notes) => {
    for (const { message } of notes) messages.add(`299 - ${JSON.stringify(message.replace(/[^ -~]/g, '?'))}`);
    if (messages.size > 0 && !reply.sent) reply.header('Warning', [...messages]);
  };
}

function hijack(reply: FastifyReply): ServerResponse {
  const { raw } = reply.type('application/json').header('X-Accel-Buffering', 'no').hijack();
  return raw.writeHead(200, reply.getHeaders() as Record<string, string>);
}

function codeOf(error: Error & { statusCode?: number }): number {
  if (error instanceof Problem) return STATUS_OF[error.kind];
  return error instanceof HttpError ? error.status : (error.statusCode ?? 500);
}

function sendStatus(reply: FastifyReply, code: number, message: string): FastifyReply {
  const reason = REASONS[code] ?? 'InternalError';
  if (code === 429) reply.header('Retry-After', 1);
  return reply
    .code(code)
    .send({ kind: 'Status', apiVersion: 'v1', metadata: {}, status: 'Failure', code, reason, message });
}
