import { controllerFinalizers, type FinalizerControllers } from '@sexton/controllers';
import { type ClusterPorts, type FactsReply, listFacts, retryRead } from '@sexton/engine';
import {
  describeObject,
  type Finalization,
  identityOf,
  isWorthListing,
  type KindInfo,
  type LiveObject,
  uniqueBy,
} from '@sexton/model';
import pLimit from 'p-limit';
import { CONCURRENT_LISTS } from './list-affected.ts';

export interface Search {
  readonly controllers: FinalizerControllers;
  readonly kinds: readonly KindInfo[];
  readonly skipLists: readonly string[];
  /** The input's own objects, which were read one by one. */
  readonly known: readonly LiveObject[];
}

/** Finds the objects, in the input or not, whose finalizers only a workload of the input can remove. */
export async function findFinalizations(
  { cluster, clock }: ClusterPorts,
  { controllers, kinds, skipLists, known }: Search,
  signal: AbortSignal,
): Promise<Finalization[]> {
  const slots = pLimit(CONCURRENT_LISTS);
  const hasFinalizers = (object: Pick<LiveObject, 'finalizers'>): boolean =>
    controllerFinalizers(object).length > 0;
  const lists = await Promise.all(
    kinds
      .filter((info) => isWorthListing(info, skipLists))
      .flatMap((info) =>
        controllers.scopesOf(info).map(async (namespace) => {
          const once = (): Promise<FactsReply> =>
            slots(() => listFacts(cluster, info, namespace, hasFinalizers, signal));
          return { info, namespace, reply: await retryRead(clock, once, signal) };
        }),
      ),
  );

  const unlisted = lists.flatMap(({ info, namespace, reply }): Finalization | [] => {
    if (reply.type !== 'failed' || reply.reason === 'not-served') return [];
    const needed = controllers.of(info, { namespace, finalizers: [] });
    const failure = `Listing ${describeObject({ kind: info.kind, namespace, name: '' })} fails: ${reply.message}`;
    return needed.length > 0 ? { controllers: needed, objects: [], failure } : [];
  });
  const listed = lists.flatMap(({ reply }) => (reply.type === 'failed' ? [] : reply.facts));
  const infos = new Map(kinds.map((info) => [info.kind, info]));
  const groups = new Map<string, Finalization>();
  for (const object of uniqueBy([...listed, ...known.filter(hasFinalizers)], ({ uid }) => uid)) {
    const info = infos.get(object.kind);
    const needed = info ? controllers.of(info, object) : [];
    if (needed.length === 0) continue;
    const group = groups.get(needed.join()) ?? { controllers: needed, objects: [], failure: null };
    group.objects.push({ ...identityOf(object), finalizers: controllerFinalizers(object) });
    groups.set(needed.join(), group);
  }
  return [...groups.values(), ...unlisted];
}
