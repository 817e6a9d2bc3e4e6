import type { Queue } from '@sexton/engine';
import type { BullQueueOptions } from './bull-queue.ts';

export { InProcessQueue } from './in-process-queue.ts';

/** BullMQ is large, so only a process that uses Redis loads it. */
export async function openBullQueue(options: BullQueueOptions): Promise<Queue> {
  return (await import('./bull-queue.ts')).openBullQueue(options);
}
