import type { Queue } from '@sexton/engine';
import type { BullQueueOptions } from './bull-queue.ts';

export { InProcessQueue } from './in-process-queue.ts';

/** BullMQ is large, and a process with no Redis is spared loading it. */
export async function openBullQueue(options: BullQueueOptions): Promise<Queue> {
  return (await import('./bull-queue.ts')).openBullQueue(options);
}
