import { isLoopback, startApi } from '@sexton/api';
import {
  isOutage,
  type Logger,
  pinCluster,
  type Queue,
  requireSameCluster,
  type Store,
  TaskGroup,
} from '@sexton/engine';
import { systemClock } from '@sexton/host';
import { connectReviewer } from '@sexton/kube';
import type { KindInfo } from '@sexton/model';
import { InProcessQueue, openBullQueue } from '@sexton/queue';
import { retain } from '@sexton/retention';
import { isPostgresUrl, monitorContinuity } from '@sexton/store';
import type { WatcherConfig } from '@sexton/watcher';
import type { RunFlags } from '../flags.ts';
import { type RunSettings, readSettings, toWatcherConfig } from '../settings/run-settings.ts';
import { locateStore } from '../settings/store-location.ts';
import { QueryThreadPool } from '../threads/query-thread-pool.ts';
import { runEngine } from './engine.ts';
import { CONSOLE_DIR } from './local-console.ts';
import { type ReachedCluster, reachCluster } from './open-cluster.ts';

const WATCHER_FLAGS = [
  'rules',
  'watch',
  'ignore',
  'namespaces',
  'redact',
  'protect',
  'unprotect',
  'ownNamespace',
  'skipLists',
  'retain',
  'events',
] as const;

/** What differs between the command and a program that embeds the engine. */
export interface Host {
  /** Files, or definitions. */
  readonly controllers: readonly (string | object)[];
  openStore(location: string): Promise<Store>;
}

/** Runs the roles until the signal aborts. */
export async function serve(flags: RunFlags, host: Host, logger: Logger, signal: AbortSignal): Promise<void> {
  const settings = await readSettings(flags, host.controllers);
  const { roles, listen, retainMs, code, notify } = settings;
  const hasEngine = roles.some((role) => role !== 'api');
  const reached = hasEngine || listen?.takesTokens ? await reachCluster(flags, signal) : null;
  const ignored = roles.includes('watcher') ? [] : WATCHER_FLAGS.filter((name) => flags[name] !== undefined);
  if (ignored.length > 0)
    logger.warn({ ignored }, 'These settings take effect only in a process with the watcher role.');

  if (notify.receivers.length > 0 && !roles.includes('planner'))
    logger.warn({}, 'Notifications are sent only by a process with the planner role.');

  const location = await locateStore(flags);
  const store = await host.openStore(location);
  const opened: { close(): Promise<void> }[] = [store];
  try {
    const needsRedis = flags.redis !== undefined && (roles.includes('planner') || roles.includes('worker'));
    const queue: Queue = needsRedis
      ? await openBullQueue({ url: flags.redis, ca: settings.redisCa, storeId: store.id, logger })
      : new InProcessQueue();
    opened.push(queue);
    if (queue.witness) store.continuity?.useWitness(queue.witness);
    const config = reached && (await checkCluster(store, reached, settings, logger));
    const reviewer =
      reached && listen?.takesTokens
        ? connectReviewer(reached.context, `sexton/${store.writer.build}`)
        : undefined;
    const threads = new QueryThreadPool({ location, writer: store.writer });
    opened.push(threads);
    const api =
      listen &&
      (await startApi({
        ...listen,
        store,
        clock: systemClock,
        reviewer,
        logger,
        threads,
        consoleDir: CONSOLE_DIR,
        servesQueries: roles.includes('api'),
      }));
    if (reviewer && !listen?.tls && !isLoopback(listen?.host ?? ''))
      logger.warn(
        {},
        'Tokens reach this API unencrypted. Give --tls-cert and --tls-key, unless a proxy in front has TLS.',
      );
    if (api) opened.push(api);

    const where = {
      cluster: reached?.cluster.server,
      store: isPostgresUrl(location) ? 'postgres' : location,
      listen: api?.url,
    };
    logger.info({ ...where, roles, ...store.writer }, 'Started.');
    const runtime = { clock: systemClock, random: Math.random, logger };
    if (!reached || !config || !hasEngine) return await monitorContinuity(store, runtime, signal);
    const tasks = new TaskGroup(signal);
    tasks.spawn((stop) => monitorContinuity(store, runtime, stop));
    const { cluster, executorOn } = reached;
    tasks.spawn((stop) =>
      runEngine(
        { roles, config, code, notify, qps: flags.qps, cluster, executorOn, store, queue, runtime },
        stop,
      ),
    );
    // A standby reloads the files too, so that it has their last valid version when it becomes the leader.
    if (roles.includes('watcher'))
      tasks.spawn((stop) => settings.ruleFiles.follow(runtime, () => kindsIn(store), stop));
    if (roles.includes('watcher') && retainMs) tasks.spawn((stop) => retain(store, runtime, retainMs, stop));
    await tasks.join();
  } finally {
    for (const resource of opened.reverse()) await resource.close();
  }
}

function kindsIn(store: Store): Promise<readonly KindInfo[] | null> {
  return store
    .read((snapshot) => snapshot.select('kinds'))
    .catch((error: unknown) => (isOutage(error) ? null : Promise.reject(error)));
}

/** Every role checks the cluster: a worker on the wrong one would be told NotFound for everything. */
async function checkCluster(
  store: Store,
  { identity, discovery }: ReachedCluster,
  settings: RunSettings,
  logger: Logger,
): Promise<WatcherConfig> {
  const known = await store.read(async (snapshot) => {
    await snapshot.evaluate((view) => requireSameCluster(view, identity));
    return snapshot.select('kinds');
  });
  const config = toWatcherConfig(settings, discovery, known, logger);
  await store.append((log) => pinCluster(log, identity));
  return config;
}
