import { expect, onTestFinished, test } from 'vitest';
import { barrier } from './fault-proxy.ts';

/** What every queue must do. `open` gives an empty one. */
export function queueConformance(open) {
  const consume = (queue, concurrency, handle) => {
    const consumer = queue.consume(concurrency, handle);
    onTestFinished(() => consumer.stop());
    return consumer;
  };

  test('jobs wait for a consumer, and one that is waiting or running is not added again', async () => {
    const queue = await open();
    const [handled, gate] = [[], barrier()];
    await queue.enqueue([1, 2, 2]);
    consume(queue, 1, async (decision) => {
      handled.push(decision);
      await gate.opened;
    });
    await expect.poll(() => handled).toEqual([1]);
    await queue.enqueue([1, 2, 3]);
    gate.open();
    await expect.poll(() => handled).toEqual([1, 2, 3]);
  });

  test('a decision that takes long holds up no other that was enqueued with it', async () => {
    const queue = await open();
    const gate = barrier();
    let runs = 0;
    consume(queue, 2, async (decision) => {
      if (decision === 1) await gate.opened;
      else runs += 1;
    });
    onTestFinished(gate.open);
    await expect.poll(() => queue.enqueue([1, 2]).then(() => runs)).toBeGreaterThan(2);
  });

  test.each(['succeeded', 'failed'])('a job that has %s can be enqueued again', async (result) => {
    const queue = await open();
    let runs = 0;
    consume(queue, 1, async () => {
      runs += 1;
      if (result === 'failed') throw new Error('no');
    });
    await expect.poll(() => queue.enqueue([1]).then(() => runs)).toBeGreaterThan(2);
  });

  test('no more run at once than was asked, and a stop waits for those in hand', async () => {
    const queue = await open();
    const gate = barrier();
    const counts = { started: 0, finished: 0 };
    const consumer = consume(queue, 3, async () => {
      counts.started += 1;
      await gate.opened;
      counts.finished += 1;
    });
    await queue.enqueue([1, 2, 3, 4, 5, 6]);
    await expect.poll(() => counts.started).toBe(3);
    const stopped = consumer.stop().then(() => ({ ...counts }));
    setImmediate(gate.open);
    expect(await stopped).toEqual({ started: 3, finished: 3 });
  });
}
