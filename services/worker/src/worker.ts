import { isOutage, type Lease, presenceOf, type Queue, TaskGroup, untilAborted } from '@sexton/engine';
import { Executor } from './executor.ts';
import type { JobPorts } from './job-ports.ts';

/** A job spends most of its time waiting for two commits, which cost less each the more they hold. */
const CONCURRENT_JOBS = 128;
const PRESENCE_RETRY_MS = 500;

export interface WorkerPorts extends JobPorts {
  readonly queue: Queue;
}

/** Takes jobs until the signal aborts, then finishes the attempts that it has begun. */
export async function runWorker(ports: WorkerPorts, signal: AbortSignal): Promise<void> {
  const { store, queue, runtime } = ports;
  const tasks = new TaskGroup(signal);
  const executor = new Executor(ports, tasks.signal);

  // A job that an outage interrupts is dropped. It is still owed, and the sweep will bring it back.
  const survivingOutage = async <T>(work: Promise<T>): Promise<T | null> =>
    work.catch((error: unknown) => {
      if (!isOutage(error)) throw error;
      runtime.logger.warn(
        { cause: error.message },
        'The worker cannot use the store, and starts no attempt.',
      );
      return null;
    });

  // The lease tells the sweep that this process's open attempts may yet get their outcomes.
  const claimPresence = (): Promise<Lease | null> =>
    survivingOutage(store.lease(presenceOf(store.writer.process)));
  let presence = await claimPresence();
  tasks.spawn(async (stop) => {
    for (; !stop.aborted; await runtime.clock.sleep(PRESENCE_RETRY_MS, stop)) {
      if (!presence || presence.lost.aborted) presence = await claimPresence();
    }
  });

  const consumer = queue.consume(CONCURRENT_JOBS, async (decision) => {
    const job = survivingOutage(executor.execute(decision));
    tasks.spawn(async () => void (await job));
    await job;
  });
  tasks.spawn((stop) => untilAborted(stop).then(() => consumer.stop()));
  await tasks.join().finally(() => presence?.release());
}
