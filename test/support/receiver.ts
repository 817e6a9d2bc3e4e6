import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const SIGNING_SECRET = `whsec_${Buffer.alloc(32, 7).toString('base64')}`;

/** A server on loopback that keeps what is posted to it. `answers` are the status and the headers of its next replies. */
export async function startReceiver() {
  const [posts, answers] = [[], []];
  const server = createServer(async (request, response) => {
    posts.push({ path: request.url, headers: request.headers, body: await text(request) });
    response.writeHead(...(answers.shift() ?? [200])).end(`You asked for ${request.url}.`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, posts, answers, close };
}
