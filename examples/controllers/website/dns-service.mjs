// A stand-in for a DNS provider, to try the controller with. It keeps its records in memory.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const records = new Map();

createServer(async (request, response) => {
  const key = request.url.split('/')[2];
  if (request.method === 'PUT') records.set(key, { editCode: randomUUID(), ...(await json(request)) });
  if (request.method === 'DELETE' && !records.delete(key)) response.statusCode = 404;
  response.end(JSON.stringify(key ? (records.get(key) ?? {}) : [...records.values()]));
}).listen(process.env.PORT ?? 8053, '127.0.0.1');
