import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { Agent, request } from 'node:https';
import { buffer } from 'node:stream/consumers';

export function statusBody(code, reason, message = reason, details = {}) {
  return { kind: 'Status', apiVersion: 'v1', status: 'Failure', code, reason, message, details };
}

/** A promise that a test opens by hand, to force an order of events. */
export function barrier() {
  let open: () => void;
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}

/** Stands between Sexton and a real API server, notes every request, and interferes when told to. */
export async function startFaultProxy(plane) {
  let upstream = plane;
  let agent = new Agent({ ca: readFileSync(plane.caFile), keepAlive: true });
  const requests = [];
  const faults = new Set();
  const watches = new Set();
  const holds = new Set<RegExp>();
  const isHeld = (line) => [...holds].some((pattern) => pattern.test(line));

  const server = createServer(async (incoming, outgoing) => {
    const body = await buffer(incoming).catch(() => Buffer.alloc(0));
    const line = `${incoming.method} ${incoming.url}`;
    requests.push({ line, atMs: Date.now(), body: body.toString(), headers: incoming.headers });
    const send = (changes = {}) =>
      new Promise((resolve, reject) => {
        const { host: _, ...headers } = incoming.headers;
        const options = { method: incoming.method, headers: { ...headers, ...changes.headers }, agent };
        request(upstream.url + (changes.path ?? incoming.url), options, resolve)
          .on('error', reject)
          .end(body);
      });
    const exchange = {
      path: incoming.url,
      outgoing,
      drop: () => outgoing.destroy(),
      /** Lets the server carry the request out, and keeps its reply from Sexton. */
      swallow: async () => (await buffer(await send())).toString(),
      respond(status, content, headers = {}) {
        outgoing
          .writeHead(status, headers)
          .end(typeof content === 'string' ? content : JSON.stringify(content));
      },
      /** Sends one line again and again, each time when Sexton has made room for it, until `onSent` returns false. */
      async stream(text, onSent) {
        do await new Promise((resolve) => outgoing.write(text, resolve));
        while (onSent());
        outgoing.end();
      },
      async forward(changes?) {
        const reply = await send(changes);
        outgoing.writeHead(reply.statusCode, reply.headers).flushHeaders();
        const watch = { line, reply, outgoing };
        reply.on('error', exchange.drop);
        outgoing.on('close', () => watches.delete(watch) && reply.destroy());
        if (line.includes('watch=true')) watches.add(watch);
        if (!watches.has(watch) || !isHeld(line)) reply.pipe(outgoing);
      },
    };
    const fault = [...faults].findLast(({ pattern, left }) => left > 0 && pattern.test(line));
    if (fault) [fault.left, fault.hits] = [fault.left - 1, fault.hits + 1];
    await (async () => (fault ? fault.handle(exchange) : exchange.forward()))().catch(exchange.drop);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const matching = (pattern) => [...watches].filter(({ line }) => pattern.test(line));

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    seen: (pattern) => requests.filter(({ line }) => pattern.test(line)),
    /** Handles the requests whose `METHOD /path?query` matches, until it is lifted or has run out. */
    on(pattern, handle, times = Number.POSITIVE_INFINITY) {
      const fault = { pattern, handle, left: times, hits: 0, lift: () => faults.delete(fault) };
      faults.add(fault);
      return fault;
    },
    /** Keeps watches open and silent. The function that it returns lets their events through. */
    holdWatches(pattern) {
      holds.add(pattern);
      for (const { reply, outgoing } of matching(pattern)) reply.unpipe(outgoing);
      return () => {
        holds.delete(pattern);
        for (const { reply, outgoing } of matching(pattern)) reply.pipe(outgoing);
      };
    },
    /** Those that are open now never speak or close again. New ones work. */
    silenceWatches(pattern) {
      for (const { reply, outgoing } of matching(pattern))
        reply
          .unpipe(outgoing)
          .removeAllListeners('error')
          .on('error', () => {});
    },
    cutWatches(pattern = /./) {
      for (const { outgoing } of matching(pattern)) outgoing.destroy();
    },
    switchTo(other) {
      [upstream, agent] = [other, new Agent({ ca: readFileSync(other.caFile), keepAlive: true })];
      server.closeAllConnections();
    },
    close() {
      server.close().closeAllConnections();
      agent.destroy();
    },
  };
}
