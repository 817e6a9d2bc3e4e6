import type { Executor, IdleBackoff } from '@sexton/engine';
import {
  apiVersionOf,
  digestOf,
  digText,
  EXTERNAL_RESOURCE,
  type Instant,
  type JsonObject,
  splitKind,
} from '@sexton/model';
import { kindNamed, rowOf, WHOLE } from '@sexton/state';
import type { WatcherContext } from '../watcher-context.ts';
import { Correlator, type Report, type Series } from './correlator.ts';
import { MAX_REPORTS, reportsSince } from './reports.ts';

const POLL_MS = 1000;
/** They do not share the rate limit of cleanup, and are kept well below it. */
const EVENTS_PER_POLL = 20;

/** Writes Kubernetes Events for what the log says from now on. As with any controller's, one can be lost. The log has it all. */
export async function publishEvents(
  { store, runtime }: WatcherContext,
  executor: Pick<Executor, 'writeEvent'>,
  idleBackoff: IdleBackoff,
  signal: AbortSignal,
): Promise<void> {
  const { clock, logger } = runtime;
  const correlator = new Correlator();
  let cursor = { position: (await store.head()).position, at: clock.now() };
  let queue: Report[] = [];
  for (; !signal.aborted; await clock.sleep(POLL_MS, signal)) {
    if (!idleBackoff.isPollDue()) continue;
    const batch = await store.read(async (snapshot) => {
      const [at, news] = [clock.now(), await reportsSince(snapshot, cursor)];
      cursor = { position: snapshot.head.position, at };
      // Those of the rules go first, so that a wave cannot crowd them out.
      const isOnRule = ({ about }: Report): number => Number(about.kind.endsWith('Rule.sexton.dev'));
      queue = [...queue, ...news.filter(({ about }) => about.kind !== EXTERNAL_RESOURCE)]
        .sort((a, b) => isOnRule(b) - isOnRule(a))
        .slice(0, MAX_REPORTS);
      const next = queue.slice(0, EVENTS_PER_POLL);
      return snapshot.evaluate((view) =>
        rowOf(view, 'pauses', WHOLE)
          ? []
          : next.map((report) => [report, kindNamed(view, report.about.kind)?.version ?? 'v1'] as const),
      );
    });
    if (batch.length === 0) idleBackoff.foundNothing();
    queue.splice(0, batch.length);
    for (const [report, version] of signal.aborted ? [] : batch) {
      const series = correlator.take(report, clock.now());
      const failure =
        series && (await write(executor, series, toEvent(report, version, series, clock.now())));
      // An Event about what went with its Namespace has nowhere to go.
      if (failure && !/being terminated|not found/.test(failure))
        logger.warn({ cause: failure }, 'Cannot write an Event.');
    }
  }
}

/** Gives the failure, if there is one. An Event that has expired, or has been changed, is made anew. */
async function write(
  executor: Pick<Executor, 'writeEvent'>,
  series: Series,
  event: JsonObject,
): Promise<string | undefined> {
  let reply = await executor.writeEvent(event, series.written);
  if (series.written && (reply.type === 'absent' || reply.type === 'conflict'))
    reply = await executor.writeEvent(event);
  if (reply.type !== 'done') return reply.type === 'failed' ? reply.message : undefined;
  const { object } = reply;
  const field = (name: string): string => digText(object, 'metadata', name) ?? '';
  series.written = { name: field('name'), uid: field('uid'), resourceVersion: field('resourceVersion') };
  return undefined;
}

function toEvent(
  { about, type, reason }: Report,
  version: string,
  { count, message, firstAt }: Series,
  now: Instant,
): JsonObject {
  const { kind, namespace, name, uid } = about;
  return {
    apiVersion: 'v1',
    kind: 'Event',
    // An object's own name need not be fit for an Event.
    metadata: {
      namespace: namespace || 'default',
      name: `sexton.${digestOf(`${uid}/${reason}/${message}/${now}`)}`,
    },
    involvedObject: {
      apiVersion: apiVersionOf({ kind, version }),
      kind: splitKind(kind).name,
      namespace,
      name,
      uid,
    },
    source: { component: 'sexton' },
    reportingComponent: 'sexton',
    type,
    reason,
    message,
    count,
    firstTimestamp: firstAt,
    lastTimestamp: now,
  };
}
