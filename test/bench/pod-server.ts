import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { kubeconfigFor } from '@sexton/sandbox';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { podText } from './pods.ts';

const FIRST_VERSION = 1_000_000;
const EVENTS_PER_WRITE = 100;

/**
 * Plays Pods' lists and watches faster than an API server could, and passes all else to a real one. Event n is a
 * function of n alone: there are `slots` Pods, which take turns, and each is replaced after `lifeSpan` events.
 */
export async function startPodServer(plane, home, slots, lifeSpan = 1e9) {
  const proxy = await startFaultProxy(plane);
  const eventAt = (n) => {
    const turn = Math.floor(n / slots);
    const [index, age] = [(n % slots) + Math.floor(turn / lifeSpan) * slots, turn % lifeSpan];
    return {
      type: age === 0 ? 'ADDED' : age === lifeSpan - 1 ? 'DELETED' : 'MODIFIED',
      text: podText(index, age, FIRST_VERSION + n),
    };
  };
  const lineAt = (n) => {
    const { type, text } = eventAt(n);
    return Buffer.from(`{"type":"${type}","object":${text}}\n`);
  };
  const prepared = new Map();
  const server = {
    kubeconfig: join(home, 'pod-server'),
    /** How many events have happened. Raise it to let more out. */
    head: slots,
    lists: 0,
    eventAt,
    /** Writes the next events out beforehand, so that making them takes no time from Sexton. */
    prepare(count) {
      for (let n = server.head; n < server.head + count; n += 1) prepared.set(n, lineAt(n));
    },
    close: proxy.close,
  };
  writeFileSync(server.kubeconfig, kubeconfigFor({ server: proxy.url }, { token: plane.token }));

  const list = (query) => {
    const [head, from] = (query.get('continue') ?? `${server.head}/0`).split('/').map(Number);
    const to = Math.min(slots, from + Number(query.get('limit')));
    if (from === 0 && to > 1) server.lists += 1;
    const items = Array.from({ length: to - from }, (_, each) => head - slots + from + each)
      .filter((n) => n >= 0)
      .map(eventAt)
      .flatMap(({ type, text }) => (type === 'DELETED' ? [] : text));
    const metadata = {
      resourceVersion: String(FIRST_VERSION + head - 1),
      continue: to < slots ? `${head}/${to}` : '',
    };
    return `{"kind":"PodList","apiVersion":"v1","metadata":${JSON.stringify(metadata)},"items":[${items}]}`;
  };

  proxy.on(/^GET \/api\/v1\/pods\?/, async ({ path, respond, outgoing }) => {
    const query = new URLSearchParams(path.split('?')[1]);
    if (!query.has('watch')) return respond(200, list(query));
    outgoing.writeHead(200).flushHeaders();
    const endsAtMs = Date.now() + Number(query.get('timeoutSeconds')) * 1000;
    for (
      let n = Number(query.get('resourceVersion')) - FIRST_VERSION + 1;
      !outgoing.destroyed && Date.now() < endsAtMs;
    ) {
      const lines = Array.from(
        { length: Math.min(EVENTS_PER_WRITE, server.head - n) },
        (_, each) => prepared.get(n + each) ?? lineAt(n + each),
      );
      n += lines.length;
      if (lines.length === 0) await sleep(10);
      else if (!outgoing.write(Buffer.concat(lines))) await once(outgoing, 'drain');
    }
    outgoing.end();
  });
  return server;
}
