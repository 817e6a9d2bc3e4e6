import type { KindInfo } from '../kinds/kind.ts';
import { type ObjectFacts, toObservation } from '../objects/observation.ts';
import type { Cluster, Failure } from '../ports/cluster.ts';

const PAGE_SIZE = 500;
/** What is kept goes into one record. */
const MAX_KEPT = 50_000;

export type FactsReply = { readonly type: 'facts'; readonly facts: ObjectFacts[] } | Failure;

/** One complete list of a kind, of which only some objects' facts are kept. Half a list is a failure. */
export async function listFacts(
  cluster: Cluster,
  info: KindInfo,
  namespace: string,
  keep: (facts: ObjectFacts) => boolean,
  signal: AbortSignal,
): Promise<FactsReply> {
  const facts: ObjectFacts[] = [];
  let continueToken: string | undefined;
  do {
    const page = await cluster.list(
      info,
      { namespace, limit: PAGE_SIZE, continueToken, metadataOnly: true },
      signal,
    );
    if (page.type === 'failed') return page;
    if (page.type === 'expired')
      return { type: 'failed', reason: 'server-error', message: 'The list expired before its end.' };
    for (const { metadata = null } of page.objects) {
      const observation = toObservation(info, { metadata }, []);
      if (!observation)
        return {
          type: 'failed',
          reason: 'malformed',
          message: 'An object in the list has no uid or version.',
        };
      if (keep(observation.facts)) facts.push(observation.facts);
    }
    if (facts.length > MAX_KEPT)
      return {
        type: 'failed',
        reason: 'malformed',
        message: `There are over ${MAX_KEPT} objects. Watch the kind instead.`,
      };
    continueToken = page.continueToken;
  } while (continueToken !== undefined);
  return { type: 'facts', facts };
}
