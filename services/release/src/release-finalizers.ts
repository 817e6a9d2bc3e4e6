import {
  type Cluster,
  CONTENDED,
  listFacts,
  MAX_ROUNDS,
  type RateLimiter,
  type ReadReply,
} from '@sexton/engine';
import {
  type Failure,
  FINALIZER,
  finalizerPatch,
  type KindInfo,
  type ObjectFacts,
  SEND_WITHIN_MS,
  type Target,
  toObservation,
} from '@sexton/model';
import pLimit from 'p-limit';

const CONCURRENT_LISTS = 8;

export interface ObjectWithFinalizer {
  readonly info: KindInfo;
  readonly facts: ObjectFacts;
}

export interface FinalizerSearch {
  readonly found: ObjectWithFinalizer[];
  readonly unlisted: { readonly kind: string; readonly message: string }[];
}

/** Every object that has Sexton's finalizer, by the cluster alone. */
export async function findFinalized(
  cluster: Cluster,
  kinds: readonly KindInfo[],
  signal: AbortSignal,
): Promise<FinalizerSearch> {
  const slots = pLimit(CONCURRENT_LISTS);
  const listable = kinds.filter(({ verbs }) =>
    ['list', 'watch', 'patch'].every((verb) => verbs.includes(verb)),
  );
  const lists = await Promise.all(
    listable.map(async (info) => ({
      info,
      reply: await slots(() =>
        listFacts(cluster, info, '', ({ finalizers }) => finalizers.includes(FINALIZER), signal),
      ),
    })),
  );
  const found = lists.flatMap(({ info, reply }) =>
    reply.type === 'facts' ? reply.facts.map((facts) => ({ info, facts })) : [],
  );
  return {
    // Two groups can serve one object.
    found: [...new Map(found.map((object) => [object.facts.uid, object])).values()],
    unlisted: lists.flatMap(({ info, reply }) =>
      reply.type === 'failed' ? { kind: info.kind, message: reply.message } : [],
    ),
  };
}

export interface ReleasePorts {
  readonly cluster: Cluster;
  readonly rateLimiter: RateLimiter;
  /** Called before each request. */
  record(target: Target): Promise<void>;
}

/** Takes Sexton's finalizer, and no other, off this very object. */
export async function release(
  { cluster, rateLimiter, record }: ReleasePorts,
  { info, facts: listed }: ObjectWithFinalizer,
  signal: AbortSignal,
): Promise<{ readonly type: 'released' | 'already-absent' } | Failure> {
  let facts: ObjectFacts | undefined = listed;
  for (let round = 1; round <= MAX_ROUNDS; round += 1) {
    if (facts?.uid !== listed.uid || !facts.finalizers.includes(FINALIZER)) return { type: 'already-absent' };
    await rateLimiter.turn(signal);
    await record(facts);
    const reply = await cluster.patch(info, facts, finalizerPatch(facts.finalizers, false), SEND_WITHIN_MS);
    if (reply.type === 'done') return { type: 'released' };
    if (reply.type === 'failed') return reply;
    const read: ReadReply = await cluster.get(info, listed, signal);
    if (read.type === 'failed') return read;
    facts = read.type === 'found' ? toObservation(info, read.object, [])?.facts : undefined;
  }
  return CONTENDED;
}
