import { createHash, timingSafeEqual } from 'node:crypto';
import { type Controls, MAX_INGESTED } from '@sexton/controls';
import { batchesOf, dig, type Json, Problem, parseJson } from '@sexton/model';
import { extractDeletes } from '@sexton/queries';
import type { FastifyPluginAsync } from 'fastify';

/** A batch has up to 400 events, each of which can hold an object. */
const MAX_BATCH_BYTES = 64 * 1024 * 1024;

/** The webhook to which the API server sends audit events. Its token gives access to nothing else. */
export function auditWebhook(controls: Controls, token: () => string): FastifyPluginAsync {
  const digestOf = (text: string): Buffer => createHash('sha256').update(text).digest();
  return async (app) => {
    app.addHook('onRequest', async ({ headers: { authorization = '' } }, reply) => {
      if (timingSafeEqual(digestOf(authorization), digestOf(`Bearer ${token()}`))) return undefined;
      const message =
        'This takes the token of --audit-token-file. The API server sends a token only over HTTPS.';
      return reply.code(401).send({ error: { code: 'unauthorized', message } });
    });

    // An object in an event can have any key, `__proto__` among them.
    app.addContentTypeParser(
      'application/json',
      { parseAs: 'string' },
      async (_request: unknown, text: string) => parseJson(text) ?? null,
    );

    // A failure here makes the API server send the batch again, which records nothing twice.
    app.post<{ Body: Json }>('/audit', { bodyLimit: MAX_BATCH_BYTES }, async ({ body }) => {
      if (dig(body, 'kind') !== 'EventList')
        throw new Problem('input', 'Expected an EventList of audit.k8s.io/v1.');
      const { requests, ignored, unreadable } = extractDeletes(dig(body, 'items') ?? []);
      let recorded = 0;
      for (const batch of batchesOf(requests, MAX_INGESTED))
        recorded += (await controls.ingest(batch)).recorded;
      return { recorded, duplicates: requests.length - recorded, ignored, unreadable };
    });
  };
}
