import { type Answers, approvalRequest, type Controls, MAX_APPROVED, MAX_INGESTED } from '@sexton/audit';
import { deleteRequest, MAX_RULE_FILE_BYTES, Problem, person } from '@sexton/core';
import type { FastifyPluginAsync, FastifyRequest } from 'fastify';
import { z } from 'zod';

const text = z.string().max(2000).optional();
const whole = z
  .string()
  .regex(/^\d{1,15}$/, 'Expected a whole number')
  .transform(Number)
  .optional();

const username = person.shape.username;

const oneObject = { object: z.string().min(1).max(2000), namespace: text };

const REQUESTS = {
  deletions: z.strictObject({
    since: text,
    kind: text,
    namespace: text,
    state: text,
    rule: text,
    name: text,
    actor: text,
    after: whole,
    cursor: text,
    limit: whole,
  }),
  generated: z.strictObject({ rule: text, namespace: text, state: text, cursor: text, limit: whole }),
  why: z.strictObject(oneObject),
  history: z.strictObject({ ...oneObject, cursor: text, limit: whole }),
  tree: z.strictObject({ ...oneObject, at: text }),
  replay: z.strictObject({ from: whole, to: whole }),
  proposal: z.strictObject({ rule: text, uids: z.array(z.string().max(200)).max(MAX_APPROVED).optional() }),
  approve: z.strictObject({ ...approvalRequest.shape, username }),
  pause: z.strictObject({ username, note: z.string().nullish() }),
  resume: z.strictObject({ username }),
  ingest: z.strictObject({ requests: z.array(deleteRequest).max(MAX_INGESTED) }),
  validate: z.strictObject({
    files: z.array(z.strictObject({ file: z.string(), text: z.string().max(MAX_RULE_FILE_BYTES) })),
  }),
};

const LOOPBACK_ADDRESS = /^(::1|(::ffff:)?127(\.\d+){3})$/;
const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0|\[::\])$/i;

export function apiRoutes(answers: Answers, controls: Controls): FastifyPluginAsync {
  return async (app) => {
    app.addHook('onRequest', async (request, reply) => {
      if (isLocal(request)) return undefined;
      const message =
        'The API has no authentication, so it answers only on localhost. Use "kubectl port-forward" or an SSH tunnel.';
      return reply.code(403).send({ error: { code: 'forbidden', message } });
    });

    app.get('/status', () => answers.status());
    app.get('/deletions', async ({ query }) => answers.deletions(parse(REQUESTS.deletions, query)));
    app.get('/generated', async ({ query }) => answers.generated(parse(REQUESTS.generated, query)));
    app.get('/why', async ({ query }) => answers.why(parse(REQUESTS.why, query)));
    app.get('/history', async ({ query }) => answers.history(parse(REQUESTS.history, query)));
    app.get('/tree', async ({ query }) => answers.tree(parse(REQUESTS.tree, query)));
    app.post('/validate', async ({ body }) => answers.validate(parse(REQUESTS.validate, body).files));

    app.post('/proposal', async ({ body }) => controls.propose(parse(REQUESTS.proposal, body)));
    app.post('/approve', async ({ body }) => {
      const request = parse(REQUESTS.approve, body);
      return controls.approve(request, request.username);
    });
    app.post('/pause', async ({ body }) => {
      const request = parse(REQUESTS.pause, body);
      return controls.pause(request.note ?? null, request.username);
    });
    app.post('/resume', async ({ body }) => controls.resume(parse(REQUESTS.resume, body).username));

    app.post('/ingest-audit', async ({ body }) => controls.ingest(parse(REQUESTS.ingest, body).requests));

    // A replay holds every living object in memory.
    let isReplaying = false;
    app.get('/replay', async ({ query }) => {
      const range = parse(REQUESTS.replay, query);
      if (isReplaying)
        throw new Problem(
          'unavailable',
          'This server is already replaying the log. Try again when it is done.',
        );
      isReplaying = true;
      return answers.replay(range).finally(() => {
        isReplaying = false;
      });
    });
  };
}

/** A web page could reach the API by rebinding its own name, or post to it from afar. The headers tell. */
function isLocal({ socket, protocol, hostname, host, headers: { origin } }: FastifyRequest): boolean {
  const isSameSite = origin === undefined || origin === `${protocol}://${host}`;
  return LOOPBACK_ADDRESS.test(socket.remoteAddress ?? '') && LOOPBACK_HOST.test(hostname) && isSameSite;
}

function parse<T>(schema: z.ZodType<T>, input: unknown): T {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  throw new Problem(
    'input',
    parsed.error.issues
      .map(({ path, message }) => `${path.length > 0 ? `${path.join('.')}: ` : ''}${message}.`)
      .join(' '),
  );
}
