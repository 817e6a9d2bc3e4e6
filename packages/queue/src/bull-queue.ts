import type { Consumer, Logger, Queue } from '@sexton/engine';
import { messageOf, Problem } from '@sexton/model';
import { Queue as BullMq, Worker } from 'bullmq';
import { Redis, type RedisOptions } from 'ioredis';
import { z } from 'zod';
import { InProcessQueue } from './in-process-queue.ts';
import { JobGrouping } from './job-grouping.ts';
import { redisWitness } from './redis-witness.ts';

export interface BullQueueOptions {
  readonly url: string;
  /** Returns the current certificate authority, in PEM. With it, the connection is over TLS whatever the URL says. */
  readonly ca?: (() => string) | undefined;
  /** Positions mean something in one log only, so each store has its own queue. */
  readonly storeId: string;
  readonly logger: Logger;
}

const QUEUE_NAME = 'deletions';
const job = z.object({ decisions: z.array(z.int()) });

/** A job that is kept, in any state, silently blocks the next one with its id. */
const KEEP_NOTHING = { removeOnComplete: true, removeOnFail: true };

/** Nothing reads BullMQ's events, of which it would keep 10,000. */
const FEW_EVENTS = { events: { maxLen: 100 } };

/** A job that runs twice is harmless, so a dead worker's jobs are taken over quickly. */
const QUICK_TAKEOVER = { lockDuration: 5000, stalledInterval: 2000, maxStalledCount: 1000 };

/** Until the address points to the new primary, every reconnection fails in the same way, so the warning is rate-limited. */
const REPEAT_DEMOTION_AFTER_MS = 60_000;
const RECONNECT_DELAY_MS = { step: 500, most: 5000 };

/** A primary that has become a replica keeps its connections. Only a new one can reach its successor. */
function isDemotion(error: unknown): boolean {
  return /\bREADONLY\b/.test(messageOf(error));
}

export async function openBullQueue({ url, ca, storeId, logger }: BullQueueOptions): Promise<Queue> {
  const label = labelOf(url);
  const unavailable = (error: unknown): Problem =>
    new Problem('unavailable', `Cannot use ${label}: ${messageOf(error).replace(/\.$/, '')}.`);
  const prefix = `sexton:{${storeId}}`;

  let fault: unknown;
  let connected = false;
  let demotedAtMs = Number.NEGATIVE_INFINITY;
  const report = (error: unknown): void => {
    const isRepeat = isDemotion(error) && performance.now() - demotedAtMs < REPEAT_DEMOTION_AFTER_MS;
    if (isDemotion(error) && !isRepeat) demotedAtMs = performance.now();
    if (connected && fault === undefined && !isRepeat)
      logger.warn({}, `${unavailable(error).message} Reconnecting.`);
    fault ??= error;
  };
  const connect = (options: RedisOptions): Redis =>
    new Redis(url, {
      connectTimeout: 10_000,
      retryStrategy: (tries) => Math.min(tries * RECONNECT_DELAY_MS.step, RECONNECT_DELAY_MS.most),
      reconnectOnError(error) {
        if (isDemotion(error)) report(error);
        return isDemotion(error);
      },
      ...(ca && { tls: tlsWithCa(ca) }),
      ...options,
    })
      .on('error', report)
      .on('ready', () => {
        fault = undefined;
      });

  // Nothing is buffered while Redis is unreachable: the sweep enqueues again from the log.
  const producer = connect({
    lazyConnect: true,
    enableOfflineQueue: false,
    commandTimeout: 10_000,
    maxRetriesPerRequest: 1,
  });
  try {
    await producer.connect();
    await producer.ping();
  } catch (error) {
    producer.disconnect();
    throw unavailable(fault ?? error);
  }
  connected = true;
  const queue = new BullMq(QUEUE_NAME, { connection: producer, prefix, streams: FEW_EVENTS }).on(
    'error',
    report,
  );
  const grouping = new JobGrouping();

  return {
    witness: redisWitness(producer, `${prefix}:head`),

    async enqueue(decisions) {
      const jobs = [...grouping.group(decisions)].map(([first, decisions]) => ({
        name: 'execute',
        data: { decisions },
        opts: { jobId: `decisions-${first}`, ...KEEP_NOTHING },
      }));
      if (jobs.length > 0)
        await queue.addBulk(jobs).catch((error: unknown) => Promise.reject(unavailable(fault ?? error)));
    },

    consume(concurrency, handle): Consumer {
      const connection = connect({ maxRetriesPerRequest: null });
      const taken = new InProcessQueue();
      const consumer = taken.consume(concurrency, handle);
      let stopped = false;
      // A job ends when all of its decisions have started, so that a slow one holds up no other.
      const run = async ({ data }: { data: unknown }): Promise<void> => {
        if (stopped) return;
        await taken.enqueue(job.parse(data).decisions);
        await taken.untilEmpty();
      };
      const worker = new Worker(QUEUE_NAME, run, { connection, prefix, ...QUICK_TAKEOVER });
      worker.on('error', report);
      return {
        async stop() {
          stopped = true;
          // A graceful close waits on Redis, which may never come back.
          const closing = worker.close(connection.status !== 'ready').catch(report);
          await Promise.all([consumer.stop(), taken.close()]);
          await Promise.race([closing, new Promise((resolve) => setTimeout(resolve, 2000).unref())]);
          connected = false;
          connection.disconnect();
        },
      };
    },

    async close() {
      connected = false;
      await queue.close();
      producer.disconnect();
    },
  };
}

function labelOf(url: string): string {
  if (URL.canParse(url)) {
    const { protocol, hostname, port, pathname, hash, search } = new URL(url);
    const hasStrayParts = !/^\/?\d*$/.test(pathname) || hash || search.includes('@');
    if (/^rediss?:$/.test(protocol) && hostname && !hasStrayParts)
      return `Redis at ${hostname}:${port || 6379}`;
  }
  throw new Problem(
    'input',
    'The Redis URL is not valid. Write redis://:password@host:port/0, or rediss:// for TLS, and percent-encode any / ? # in the password.',
  );
}

/** ioredis copies these options for each connection that it makes, and so sees a renewed certificate authority. */
function tlsWithCa(authority: () => string): { readonly ca: string } {
  return {
    get ca() {
      return authority();
    },
  };
}
