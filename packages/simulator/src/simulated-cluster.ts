import { type Cluster, type ClusterWriter, Wakeup, type Watch } from '@sexton/engine';
import type { Failure, FailureReason, JsonObject, Kind, ObjectName } from '@sexton/model';
import type { ApiServer } from './api-server.ts';
import { copyOf, type Stored } from './api-server.ts';
import type { Random } from './random.ts';
import type { ProcessClock, Timeline } from './timeline.ts';
import type { Weather } from './weather.ts';

const REFUSALS: readonly FailureReason[] = ['unreachable', 'throttled', 'server-error', 'not-served'];

/** What lies between a process and the API server. */
export interface Network {
  readonly server: ApiServer;
  readonly timeline: Timeline;
  readonly weather: Weather;
  readonly random: Random;
  /** For checkers: a write has left a process. What this returns is passed on if the write changes anything. */
  onSend?(process: string | undefined, effect: string, target: ObjectName): unknown;
  onChange?(request: unknown, before: Stored | undefined, after?: Stored): void;
}

type Changed = (before: Stored | undefined, after?: Stored) => void;

function failed(reason: FailureReason = 'unreachable'): Failure {
  return { type: 'failed', reason, message: `Simulated: ${reason}.` };
}

/** One process's connection to the simulated API server, across a network that misbehaves. */
export function simulatedCluster(
  { server, timeline, weather, random, onSend, onChange }: Network,
  clock: ProcessClock,
  process?: string,
): Cluster & ClusterWriter {
  /** Once sent, a request arrives whatever becomes of its sender. */
  const exchange = async <const Reply>(kind: Kind, handle: () => Reply): Promise<Reply | Failure> => {
    const reply = await new Promise<Reply | Failure>((resolve) =>
      timeline.after(weather.delayMs('slowRequest', 3000), () => {
        if (weather.apiDown || weather.isPartitioned) return resolve(failed('unreachable'));
        if (weather.forbidden.has(kind)) return resolve(failed('forbidden'));
        if (weather.failing.has(kind)) return resolve(failed('server-error'));
        if (weather.strikes('refusal')) return resolve(failed(random.pick(REFUSALS)));
        const answer = handle();
        return resolve(weather.strikes('lostReply') ? failed('no-reply') : answer);
      }),
    );
    await clock.sleep(weather.delayMs('slowRequest', 3000));
    return reply;
  };

  const write = async <const Reply>(
    effect: string,
    kind: Kind,
    target: ObjectName,
    sendWithinMs: number,
    handle: (changed: Changed) => Reply,
  ): Promise<Reply | Failure> => {
    if (sendWithinMs <= 0) return failed('unreachable');
    const request = onSend?.(process, effect, target);
    const carryOut = (): Reply => handle((before, after) => onChange?.(request, before, after));
    return exchange(kind, () => weather.nextWrites.shift()?.(carryOut, target) ?? carryOut());
  };

  const openWatch = (
    kind: Kind,
    { namespace, resourceVersion, timeoutMs }: Parameters<Cluster['watch']>[1],
    signal: AbortSignal,
  ): Watch => {
    const { incarnation } = server;
    const [openedAtMs, endsAtMs] = [timeline.nowMs, timeline.nowMs + timeoutMs];
    const news = new Wakeup(clock);
    const tell = (): unknown => clock.after(0, news.notify);
    const isExpired = Number(resourceVersion) < server.compactedAt;
    let cursor = Number(resourceVersion);
    const next: Watch['next'] = async () => {
      if (isExpired) return { type: 'expired' };
      server.listeners.add(tell);
      while (!signal.aborted && server.incarnation === incarnation) {
        if (openedAtMs <= weather.silencedAtMs || weather.silentKinds.has(kind)) {
          await clock.sleep(endsAtMs - timeline.nowMs + 5000, signal);
          break;
        }
        const pending = server.eventsAfter(kind, namespace, cursor);
        if (pending.length === 0 && timeline.nowMs >= endsAtMs) return { type: 'ended' };
        if (pending.length === 0) {
          await news.wait(endsAtMs - timeline.nowMs, signal);
          continue;
        }
        if (weather.strikes('brokenWatch')) {
          await clock.sleep(random.chance(0.5) ? 0 : endsAtMs - timeline.nowMs + 5000, signal);
          break;
        }
        // Each watch lags by itself, which is what reorders the kinds.
        await clock.sleep(weather.delayMs('slowWatch', 6000), signal);
        const events = copyOf(pending.slice(0, random.between(1, pending.length + 2)));
        cursor = Number(events.at(-1)?.resourceVersion);
        return { type: 'events', events };
      }
      return failed('no-reply');
    };
    return { type: 'open', next, close: () => server.listeners.delete(tell) };
  };

  return {
    server: 'https://simulated.invalid',
    authority: 'simulated',
    discover: () =>
      exchange('', () => ({
        type: 'discovered',
        kinds: server.kinds,
        failures: [],
      })),
    time: () => exchange('', () => ({ type: 'time', at: server.now().replace(/\.\d+/, '.000') })),
    list: ({ kind }, request) =>
      exchange(kind, () =>
        server.list(
          kind,
          weather.strikes('shortPage') ? { ...request, limit: Math.min(request.limit, 4) } : request,
        ),
      ),
    watch: ({ kind }, request, signal) => exchange(kind, () => openWatch(kind, request, signal)),
    get: ({ kind }, { namespace, name }) =>
      exchange(kind, () => {
        const given = weather.nextReads.shift();
        if (given) return given;
        const object = server.get(kind, namespace, name);
        return object ? { type: 'found', object: copyOf(object) } : { type: 'absent' };
      }),
    create: ({ kind }, name, { metadata, ...rest }, sendWithinMs) =>
      write('create', kind, name, sendWithinMs, (changed) => {
        const object = server.create(kind, metadata as JsonObject, rest);
        if (object) changed(undefined, object);
        return object ? { type: 'done', object: copyOf(object) } : { type: 'conflict' };
      }),
    patch: ({ kind }, target, operations, sendWithinMs) =>
      write('patch', kind, target, sendWithinMs, (changed) => {
        const before = server.get(kind, target.namespace, target.name);
        const reply = server.patch(kind, target.namespace, target.name, operations, target);
        if (reply.type === 'done') changed(before, reply.object);
        return copyOf(reply);
      }),
    patchStatus: async () => failed('not-served'),
    delete: ({ kind }, target, _propagation, sendWithinMs) =>
      write('delete', kind, target, sendWithinMs, (changed) => {
        const before = server.get(kind, target.namespace, target.name);
        const preconditions = { uid: target.uid, resourceVersion: target.resourceVersion };
        const type = server.delete(kind, target.namespace, target.name, preconditions);
        if (type === 'deleted' || type === 'terminating') changed(before);
        return { type };
      }),
  };
}
