export { type BullQueueOptions, openBullQueue } from './bull-queue.ts';
export { InProcessQueue } from './in-process-queue.ts';
