import { type ClusterPorts, listWhole, type StoreReader } from '@sexton/engine';
import {
  dig,
  digList,
  digText,
  identityOf,
  isWorthListing,
  type JsonObject,
  type KindInfo,
  toObservationOfAny,
} from '@sexton/model';
import { explainStuck, type ObjectSource, type Present, type StuckItem } from '@sexton/queries';
import pLimit from 'p-limit';
import type { Ending } from './endings.ts';
import { CONCURRENT_LISTS } from './list-affected.ts';

const MAX_EXPLAINED = 50;
const MAX_OF_A_KIND = 20_000;

/** What `sexton stuck` would say of the objects that a teardown waited for in vain. It lists, as nothing may be recording. */
export async function explainTimeout(
  ports: ClusterPorts & { readonly store: StoreReader },
  endings: readonly Ending[],
  { kinds, skipLists }: { readonly kinds: readonly KindInfo[]; readonly skipLists: readonly string[] },
  signal: AbortSignal,
): Promise<StuckItem[]> {
  const source = liveSource(ports, kinds, skipLists, signal);
  const objects: Present[] = [];
  for (const { kind, namespace, uid } of endings
    .filter(({ outcome }) => outcome === 'terminating')
    .slice(0, MAX_EXPLAINED))
    objects.push(...((await source.list(kind, namespace)) ?? []).filter((each) => each.uid === uid));
  const leaving = objects.filter(({ body }) => dig(body, 'metadata', 'deletionTimestamp'));
  return ports.store.readCommitted((snapshot) => explainStuck(snapshot, source, leaving, ports.clock.now()));
}

function liveSource(
  { cluster }: ClusterPorts,
  kinds: readonly KindInfo[],
  skipLists: readonly string[],
  signal: AbortSignal,
): ObjectSource {
  const slots = pLimit(CONCURRENT_LISTS);
  const read = async (info: KindInfo, namespace: string): Promise<Present[] | undefined> => {
    const found: Present[] = [];
    const take = (body: JsonObject): string | undefined => {
      // This redacts the body too.
      const observation = toObservationOfAny(info, body, []);
      if (observation) found.push({ ...identityOf(observation.facts), body });
      return found.length > MAX_OF_A_KIND ? 'There are too many.' : undefined;
    };
    const metadataOnly = info.kind === 'Secret' || info.kind === 'ConfigMap';
    return (await listWhole(cluster, info, { namespace, metadataOnly }, take, signal)) ? undefined : found;
  };
  const lists = new Map<string, Promise<Present[] | undefined>>();
  const list: ObjectSource['list'] = async (kind, namespace) => {
    const [info, key] = [kinds.find((each) => each.kind === kind), `${kind}/${namespace}`];
    if (info && !lists.has(key)) lists.set(key, slots(read, info, namespace));
    return lists.get(key);
  };
  const all = async (namespace: string): Promise<Present[]> => {
    const worth = kinds.filter((info) => isWorthListing(info, skipLists) && (info.namespaced || !namespace));
    return (await Promise.all(worth.map(({ kind }) => list(kind, namespace)))).flatMap(
      (found) => found ?? [],
    );
  };
  return {
    kinds,
    list,
    contentsOf: all,
    dependentsOf: async ({ namespace, uid }) =>
      (await all(namespace)).filter(({ body }) =>
        digList(body, 'metadata', 'ownerReferences').some((owner) => digText(owner, 'uid') === uid),
      ),
  };
}
