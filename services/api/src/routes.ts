import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Clock } from '@sexton/engine';
import { Problem } from '@sexton/model';
import {
  type Operations,
  type QueryRoute,
  type ReplyFrom,
  type RequestTo,
  ROUTES,
  type RouteName,
} from '@sexton/protocol';
import type { FastifyPluginAsync, FastifyReply } from 'fastify';
import type { z } from 'zod';
import type { Authenticator } from './authenticator.ts';
import { concurrencyLimit } from './concurrency-limit.ts';
import { eventsQuery, streamEvents } from './event-stream.ts';
import { openApiDocument } from './openapi.ts';

type Handler<Name extends RouteName> = (
  operations: Operations,
  request: RequestTo<Name>,
) => Promise<ReplyFrom<Name>>;

/** Every other route calls the query of the same name. */
const HANDLERS: { readonly [Name in Exclude<RouteName, QueryRoute>]: Handler<Name> } = {
  validate: (operations, { files }) => operations.validate(files),
  proposal: (operations, query) => operations.propose(query),
  approve: (operations, request) => operations.approve(request, request.username),
  pause: (operations, { note = null, username }) => operations.pause(note, username),
  resume: (operations, { username }) => operations.resume(username),
  'ingest-audit': (operations, { requests }) => operations.ingest(requests),
};

/** A client that reads nothing for this long is disconnected. */
const STALLED_MS = 60_000;

export function apiRoutes(authenticate: Authenticator, clock: Clock, build: string): FastifyPluginAsync {
  // Each of the heavy ones reads the whole log, and a replay holds every living object in memory.
  const heavy = concurrencyLimit(2, 'replays, backtests and exports');
  const light = concurrencyLimit(64, 'questions');
  const streams = concurrencyLimit(100, 'event streams');

  return async (app) => {
    // Authenticates before the body is read.
    app.addHook('onRequest', async (request, reply) => {
      await authenticate(request);
      reply.header('Sexton-Build', build);
    });

    for (const name of Object.keys(ROUTES) as RouteName[]) {
      const { method, request: schema } = ROUTES[name];
      const limit = name === 'replay' || name === 'backtest' ? heavy : light;
      app.route({
        method,
        url: `/${name}`,
        async handler(request) {
          const input = parse<unknown>(schema, method === 'GET' ? request.query : (request.body ?? {}));
          return limit(async () => handle(await authenticate(request), name, input as never));
        },
      });
    }

    app.get('/openapi.json', async () => openApiDocument(build));

    app.get('/events', { exposeHeadRoute: false }, async (request, reply) => {
      const resumed = request.headers['last-event-id'];
      const filter = parse(eventsQuery, {
        ...(request.query as object),
        ...(resumed && { after: resumed }),
      });
      const begin = (): ServerResponse => hijack(reply, 'text/event-stream');
      await streams(() => streamEvents(() => authenticate(request), filter, clock, begin));
    });

    app.get('/export', { exposeHeadRoute: false }, (request, reply) =>
      heavy(async () => {
        const file = Readable.from(await (await authenticate(request)).export());
        // A failure before the first byte is an HTTP error. A later one truncates the file, which readers reject.
        await once(file, 'readable');
        await pipeline(file, hijack(reply, 'application/gzip'));
      }),
    );
  };
}

function handle(operations: Operations, name: RouteName, input: never): Promise<unknown> {
  return name in HANDLERS
    ? HANDLERS[name as keyof typeof HANDLERS](operations, input)
    : operations[name as QueryRoute](input);
}

function hijack(reply: FastifyReply, contentType: string): ServerResponse {
  const { raw } = reply.header('Content-Type', contentType).header('X-Accel-Buffering', 'no').hijack();
  raw.writeHead(200, reply.getHeaders() as Record<string, string>);
  return raw.setTimeout(STALLED_MS, () => raw.destroy());
}

function parse<T>(schema: z.ZodType<T>, input: unknown): T {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues
    .slice(0, 10)
    .map(({ path, message }) => `${path.length > 0 ? `${path.join('.')}: ` : ''}${message}.`);
  throw new Problem('input', issues.join(' '));
}
