import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import fastifyStatic from '@fastify/static';
import type { FastifyPluginAsync, FastifyReply } from 'fastify';

/** These paths all serve the console, whose own router picks the page. */
export const PAGES = [
  '/',
  '/overview',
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
  "base-uri 'self'",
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
    const sendPage = async (reply: FastifyReply, url: string): Promise<FastifyReply> => {
      const html = await readFile(join(dir, 'index.html'), 'utf8');
      return reply.type('text/html').send(html.replace('<base href="/"', `<base href="${pathToRoot(url)}"`));
    };
    for (const page of PAGES) app.get(page, ({ url }, reply) => sendPage(reply, url));
    // For an unknown path, a browser gets the console's "no such page", and any other client gets JSON.
    app.get('/*', async ({ url, headers }, reply) => {
      if (!headers.accept?.includes('text/html') || url.startsWith('/api/')) return reply.callNotFound();
      return sendPage(reply.code(404), url);
    });
  };
}

/** It is relative, so the page finds its files and the API under whatever path a proxy has put in front. */
function pathToRoot(url: string): string {
  const [path = ''] = url.split('?');
  return `./${'../'.repeat(path.split('/').length - 2)}`;
}
