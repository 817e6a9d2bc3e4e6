export * from './release-finalizers.ts';
export { runWorker, type WorkerPorts } from './worker.ts';
