import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { openBullQueue } from '@sexton/queue';
import { Redis } from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { newValkey } from '../support/servers.ts';

async function startNode(password) {
  const valkey = await newValkey();
  const admin = new Redis(valkey.url);
  onTestFinished(() => {
    admin.disconnect();
    return valkey.destroy();
  });
  await admin.config('SET', 'requirepass', password, 'masterauth', password);
  return { admin, port: Number(new URL(valkey.url).port) };
}

test('the queue follows its address to the new primary when the old one is demoted and keeps its connections', async () => {
  const password = randomUUID();
  const [first, second] = [await startNode(password), await startNode(password)];
  // As a Service or a DNS name does, it sends only new connections to the new primary.
  let primary = first;
  const address = createServer((socket) =>
    pipeline(socket, connect(primary.port, '127.0.0.1'), socket, () => {}),
  );
  await once(address.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void address.close());

  const [handled, warnings] = [new Set(), []];
  const open = async () => {
    const url = `redis://:${password}@127.0.0.1:${address.address().port}`;
    const queue = await openBullQueue({
      url,
      storeId: password,
      logger: { warn: (_, text) => warnings.push(text) },
    });
    onTestFinished(() => queue.close());
    return queue;
  };
  const [planner, worker] = [await open(), await open()];
  const consumer = worker.consume(2, async (decision) => void handled.add(decision));
  onTestFinished(() => consumer.stop());
  // The sweep offers a job again until it is done.
  const isHandled = async (decision) => {
    await planner.enqueue([decision]).catch(() => {});
    return handled.has(decision);
  };
  await expect.poll(() => isHandled(1)).toBe(true);

  await first.admin.replicaof('127.0.0.1', second.port);
  await expect(planner.enqueue([2])).rejects.toThrow('READONLY');
  primary = second;
  await expect.poll(() => isHandled(2)).toBe(true);
  expect(warnings).toContainEqual(expect.stringContaining('READONLY'));
});
