import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import fastifyStatic from '@fastify/static';
import type { FastifyPluginAsync } from 'fastify';

/** These paths all serve the console, whose own router picks the page. */
const PAGES = [
  '/',
  '/deletions',
  '/why',
  '/why/*',
  '/time-travel',
  '/time-travel/*',
  '/leftovers',
  '/changes',
  '/stuck',
  '/held',
  '/rules',
];

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

/** These files say nothing about any cluster, so they take no token. */
export function consoleFiles(dir: string): FastifyPluginAsync {
  return async (app) => {
    app.addHook('onRequest', async (_request, reply) => {
      reply.header('Content-Security-Policy', POLICY).header('Referrer-Policy', 'no-referrer');
    });
    // Each asset has its digest in its name.
    await app.register(fastifyStatic, {
      root: join(dir, 'assets'),
      prefix: '/assets/',
      preCompressed: true,
      immutable: true,
      maxAge: '1y',
    });
    for (const page of PAGES)
      app.get(page, (_request, reply) => reply.sendFile('index.html', dir, { cacheControl: false }));
    // For an unknown path, a browser gets the console's "no such page", and any other client gets JSON.
    app.get('/*', async ({ url, headers }, reply) => {
      if (!headers.accept?.includes('text/html') || url.startsWith('/api/')) return reply.callNotFound();
      return reply
        .code(404)
        .type('text/html')
        .send(await readFile(join(dir, 'index.html')));
    });
  };
}
