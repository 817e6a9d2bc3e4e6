import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Clock } from '@sexton/engine';
import { Problem } from '@sexton/model';
import { deletionsFilter, type ReplyFrom, type RequestTo, ROUTES, type RouteName } from '@sexton/protocol';
import type { FastifyPluginAsync, FastifyReply } from 'fastify';
import type { z } from 'zod';
import type { Authenticator, Sexton } from './authenticator.ts';
import { Capacity } from './capacity.ts';
import { streamDeletions } from './event-stream.ts';
import { openApiDocument } from './openapi.ts';

const HANDLERS: {
  readonly [Name in RouteName]: (sexton: Sexton, request: RequestTo<Name>) => Promise<ReplyFrom<Name>>;
} = {
  status: (sexton) => sexton.status(),
  deletions: (sexton, query) => sexton.deletions(query),
  transitions: (sexton, query) => sexton.transitions(query),
  timeline: (sexton, query) => sexton.timeline(query),
  rules: (sexton) => sexton.rules(),
  family: (sexton, query) => sexton.family(query),
  generated: (sexton, query) => sexton.generated(query),
  why: (sexton, query) => sexton.why(query),
  history: (sexton, query) => sexton.history(query),
  tree: (sexton, query) => sexton.tree(query),
  restore: (sexton, query) => sexton.restore(query),
  replay: (sexton, range) => sexton.replay(range),
  backtest: (sexton, query) => sexton.backtest(query),
  validate: (sexton, { files }) => sexton.validate(files),
  proposal: (sexton, query) => sexton.propose(query),
  approve: (sexton, request) => sexton.approve(request, request.username),
  pause: (sexton, { note = null, username }) => sexton.pause(note, username),
  resume: (sexton, { username }) => sexton.resume(username),
  'ingest-audit': (sexton, { requests }) => sexton.ingest(requests),
};

/** A client that takes nothing for this long gives up its place. */
const STALLED_MS = 60_000;

export function apiRoutes(admit: Authenticator, clock: Clock, build: string): FastifyPluginAsync {
  // Each of the heavy ones reads the whole log, and a replay holds every living object in memory.
  const heavy = new Capacity(2, 'replays, backtests and exports');
  const light = new Capacity(64, 'questions');
  const streams = new Capacity(100, 'event streams');

  return async (app) => {
    // This comes before a body is read.
    app.addHook('onRequest', async (request, reply) => {
      await admit(request);
      reply.header('Sexton-Build', build);
    });

    for (const name of Object.keys(ROUTES) as RouteName[]) {
      const { method, request: schema } = ROUTES[name];
      const capacity = name === 'replay' || name === 'backtest' ? heavy : light;
      app.route({
        method,
        url: `/${name}`,
        async handler(request) {
          const input = parse<unknown>(schema, method === 'GET' ? request.query : (request.body ?? {}));
          return capacity.run<unknown>(async () => HANDLERS[name](await admit(request), input as never));
        },
      });
    }

    app.get('/openapi.json', async () => openApiDocument(build));

    app.get('/events', { exposeHeadRoute: false }, async (request, reply) => {
      const resumed = request.headers['last-event-id'];
      const filter = parse(deletionsFilter, {
        ...(request.query as object),
        ...(resumed && { after: resumed }),
      });
      await streams.run(() =>
        streamDeletions(
          () => admit(request),
          filter,
          clock,
          () => takeOver(reply, 'text/event-stream'),
        ),
      );
    });

    app.get('/export', { exposeHeadRoute: false }, (request, reply) =>
      heavy.run(async () => {
        const file = Readable.from(await (await admit(request)).export());
        // A store that cannot be read is an error. Any later failure cuts the file, which every reader then refuses.
        await once(file, 'readable');
        await pipeline(file, takeOver(reply, 'application/gzip'));
      }),
    );
  };
}

function takeOver(reply: FastifyReply, contentType: string): ServerResponse {
  const { raw } = reply.header('Content-Type', contentType).header('X-Accel-Buffering', 'no').hijack();
  raw.writeHead(200, reply.getHeaders() as Record<string, string>);
  return raw.setTimeout(STALLED_MS, () => raw.destroy());
}

function parse<T>(schema: z.ZodType<T>, input: unknown): T {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  throw new Problem(
    'input',
    parsed.error.issues
      .slice(0, 10)
      .map(({ path, message }) => `${path.length > 0 ? `${path.join('.')}: ` : ''}${message}.`)
      .join(' '),
  );
}
