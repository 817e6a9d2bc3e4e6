export { runWorker, type WorkerPorts } from './worker.ts';
