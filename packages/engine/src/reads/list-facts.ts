import { EVERYWHERE } from '@sexton/guards';
import {
  type Failure,
  type JsonObject,
  type KindInfo,
  needsSpec,
  type ObjectFacts,
  toObservationOfAny,
} from '@sexton/model';
import type { Cluster, ListRequest } from '../ports/cluster.ts';

const PAGE_SIZE = 500;
/** What is kept goes into one record. */
const MAX_KEPT = 50_000;

export type FactsReply = { readonly type: 'facts'; readonly facts: ObjectFacts[] } | Failure;

/** Shows each object of one complete list to `take`, which may refuse it with a message. Half a list is a failure. */
export async function listWhole(
  cluster: Cluster,
  info: KindInfo,
  request: Pick<ListRequest, 'namespace' | 'metadataOnly'>,
  take: (object: JsonObject) => string | undefined,
  signal: AbortSignal,
): Promise<Failure | null> {
  let continueToken: string | undefined;
  do {
    const page = await cluster.list(info, { ...request, limit: PAGE_SIZE, continueToken }, signal);
    if (page.type === 'failed') return page;
    if (page.type === 'expired')
      return { type: 'failed', reason: 'server-error', message: 'The list expired before its end.' };
    for (const object of page.objects) {
      const message = take(object);
      if (message) return { type: 'failed', reason: 'malformed', message };
    }
    continueToken = page.continueToken;
  } while (continueToken !== undefined);
  return null;
}

/** One complete list of a kind, of which only some objects' facts are kept. Only one of `EVERYWHERE` is sure to show implicit owners. */
export async function listFacts(
  cluster: Cluster,
  info: KindInfo,
  scope: string,
  keep: (facts: ObjectFacts) => boolean,
  signal: AbortSignal,
  limit = MAX_KEPT,
): Promise<FactsReply> {
  const facts: ObjectFacts[] = [];
  const isEverywhere = scope === EVERYWHERE;
  const request = {
    namespace: isEverywhere ? '' : scope,
    metadataOnly: !(isEverywhere && needsSpec(info.kind)),
  };
  const take = ({ metadata = null, spec = null }: JsonObject): string | undefined => {
    const observation = toObservationOfAny(
      info,
      request.metadataOnly ? { metadata } : { metadata, spec },
      [],
    );
    if (!observation) return 'An object in the list has no name.';
    if (keep(observation.facts)) facts.push(observation.facts);
    return facts.length > limit ? `There are over ${limit} objects.` : undefined;
  };
  return (await listWhole(cluster, info, request, take, signal)) ?? { type: 'facts', facts };
}
