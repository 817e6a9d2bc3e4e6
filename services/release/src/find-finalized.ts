import { type Cluster, listFacts } from '@sexton/engine';
import { FINALIZER, type KindInfo, type ObjectFacts } from '@sexton/model';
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
