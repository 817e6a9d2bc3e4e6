import { CLUSTER_OWNED, type ListScope, namespaceOfUnrecorded, steadySince } from '@sexton/guards';
import {
  type Failure,
  groupBy,
  type Instant,
  identityOf,
  type Kind,
  type KindInfo,
  type LiveList,
  type ObjectFacts,
  sameJson,
} from '@sexton/model';
import { coverageOf, epochOf, type View, WHOLE } from '@sexton/state';
import pLimit from 'p-limit';
import type { Appender } from '../ports/store.ts';
import type { TurnOptions } from '../runtime/rate-limiter.ts';
import { listFacts } from './list-facts.ts';
import { listUnrecorded } from './list-unrecorded.ts';
import type { ReadPorts } from './live-read.ts';

const CONCURRENT_LISTS = 4;

/** The lists of some kinds in one namespace, or across the cluster. */
export interface LiveLists {
  readonly namespace: string;
  readonly epoch: number;
  readonly startedAt: Instant;
  readonly lists: LiveList[];
}

/** Makes the lists that verdicts need, each once, and gives them a namespace at a time. */
export async function* listLive(
  ports: ReadPorts,
  scopes: readonly ListScope[],
  signal: AbortSignal,
  turn: TurnOptions = {},
): AsyncGenerator<LiveLists> {
  if (scopes.length === 0) return;
  const { store, cluster, rateLimiter, clock } = ports;
  const { epoch, kinds, blind } = await store.read((snapshot) =>
    snapshot.evaluate((view) => ({
      epoch: epochOf(view),
      kinds: view.rows('kinds', WHOLE),
      blind: new Set(
        scopes.flatMap((scope) => (coverageOf(view, scope)?.state === 'blind' ? scope.kind : [])),
      ),
    })),
  );
  const namespaced = new Set<Kind>(kinds.flatMap((info) => (info.namespaced ? info.kind : [])));
  const slots = pLimit(CONCURRENT_LISTS);

  const listMembers = async (info: KindInfo, namespace: string): Promise<LiveList['members'] | Failure> => {
    const keep = ({ owners }: ObjectFacts): boolean =>
      namespace !== CLUSTER_OWNED || owners.some(({ kind }) => !namespaced.has(kind));
    const reply = await listFacts(cluster, info, namespace, keep, signal);
    if (reply.type === 'failed') return reply;
    return reply.facts.map((facts) => ({
      ...identityOf(facts),
      keptBy: facts.keptBy,
      partOf: facts.partOf,
      implicitOwner: facts.implicitOwner,
      ownerUids: facts.owners.map(({ uid }) => uid),
    }));
  };
  const list = async (info: KindInfo, scope: string): Promise<LiveList> => {
    const namespace = namespaceOfUnrecorded(scope);
    const reply = await (namespace === undefined
      ? listMembers(info, scope)
      : listUnrecorded(ports, info, namespace, signal));
    if (Array.isArray(reply)) return { kind: info.kind, members: reply, failure: null };
    // A kind that is broken answers 429 for as long as it is, however idle the server.
    if (!blind.has(info.kind)) rateLimiter.slowDownAfter(reply);
    return { kind: info.kind, members: [], failure: { reason: reply.reason, message: reply.message } };
  };

  for (const [namespace, inside] of groupBy(scopes, (scope) => scope.namespace)) {
    if (!(await rateLimiter.turn(signal, turn))) return;
    const wanted = new Set(inside.map(({ kind }) => kind));
    const startedAt = clock.now();
    const lists = await Promise.all(
      kinds.filter(({ kind }) => wanted.has(kind)).map((info) => slots(() => list(info, namespace))),
    );
    if (signal.aborted) return;
    yield { namespace, epoch, startedAt, lists };
  }
}

/** Lists that were begun before a restore, or before a stall, are dropped. Whoever needs them makes them again. */
export function recordLists(log: Appender, { epoch, ...listed }: LiveLists): void {
  if (epoch === epochOf(log.view) && listed.startedAt >= steadySince(log.view))
    log.add({ type: 'listed', ...listed });
}

/** Whether the log says anything else of these kinds. A fault that repeats in other words is no news. */
export function areNews(view: View, { namespace, lists }: LiveLists): boolean {
  return lists.some(({ kind, members, failure }) => {
    const known = view.rows('lists', namespace).find((row) => row.kind === kind);
    return known?.failure?.reason !== failure?.reason || !sameJson(known?.members, members);
  });
}
