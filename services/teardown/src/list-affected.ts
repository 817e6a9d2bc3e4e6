import { type ClusterPorts, type Discovery, type FactsReply, listFacts, retryRead } from '@sexton/engine';
import { EVERYWHERE, isGroupWorthListing, kindsSoughtFor, LiveInventory } from '@sexton/guards';
import {
  type AffectedObjects,
  addressOf,
  CRD,
  crdNameOf,
  identityOf,
  isCustomKind,
  isWorthListing,
  type KindInfo,
  type LiveObject,
  NAMESPACE,
  type ObjectFacts,
  sortedBy,
} from '@sexton/model';
import pLimit from 'p-limit';

export const CONCURRENT_LISTS = 8;
/** Kubernetes supports 150,000 Pods. */
const MAX_OF_A_KIND = 200_000;

export function toLiveObject(facts: ObjectFacts): LiveObject {
  const { keptBy, partOf, owners, implicitOwner, finalizers, terminating } = facts;
  const ownerUids = owners.map(({ uid }) => uid);
  return { ...identityOf(facts), keptBy, partOf, ownerUids, implicitOwner, finalizers, terminating };
}

export interface ListingOptions {
  readonly discovery: Discovery;
  readonly skipLists: readonly string[];
  /** Groups whose APIServices go before any Namespace does. */
  readonly departingGroups: readonly string[];
}

/** Lists all that could go with some objects. A cluster-scoped one can own anything, anywhere. */
export async function listAffected(
  { cluster, clock }: ClusterPorts,
  roots: readonly LiveObject[],
  { discovery, skipLists, departingGroups }: ListingOptions,
  signal: AbortSignal,
): Promise<AffectedObjects> {
  const kinds = discovery.kinds.filter((info) => isWorthListing(info, skipLists));
  const limit = pLimit(CONCURRENT_LISTS);
  const objects = new Map<string, LiveObject>();
  const failures: AffectedObjects['failures'] = [];
  const unserved = new Set<KindInfo>();
  const list = async (info: KindInfo, namespace: string): Promise<boolean> => {
    const once = (): Promise<FactsReply> =>
      limit(() => listFacts(cluster, info, namespace, () => true, signal, MAX_OF_A_KIND));
    const reply = await retryRead(clock, once, signal);
    if (reply.type === 'facts') {
      // A list of metadata must not replace one that showed more.
      for (const facts of reply.facts)
        if (namespace === EVERYWHERE || !objects.has(facts.uid)) objects.set(facts.uid, toLiveObject(facts));
      return true;
    }
    // A kind that is not served cannot be seen by the garbage collector either.
    if (reply.reason === 'not-served' && isCustomKind(info.kind)) unserved.add(info);
    else failures.push({ kind: info.kind, namespace, reason: reply.reason, message: reply.message });
    return false;
  };

  let isClusterWide = roots.some(({ namespace }) => namespace === '');
  const namespaces = new Set(
    roots.flatMap(({ kind, namespace, name }) => (kind === NAMESPACE ? name : namespace || [])),
  );
  await Promise.all(
    kinds.map(async (info) => {
      // Someone who may not list a kind across the cluster may still list it in these namespaces.
      if ((isClusterWide && (await list(info, ''))) || !info.namespaced) return;
      await Promise.all([...namespaces].map((namespace) => list(info, namespace)));
    }),
  );

  const undiscoveredGroups = discovery.failures
    .map(({ group }) => group)
    .filter((group) => !departingGroups.includes(group) && isGroupWorthListing(group, skipLists));
  const definitions = Object.fromEntries(
    discovery.kinds.filter((info) => !unserved.has(info)).map((info) => [crdNameOf(info), info.kind]),
  );
  const takenSoFar = (): LiveObject[] => {
    const occupants = [...objects.values()];
    const inventory = new LiveInventory({ occupants, definitions, failures, undiscoveredGroups });
    // One that another root takes is kept too: it may be what holds that root back.
    return [...new Set(roots.flatMap((root) => inventory.takenBy(root)))];
  };

  // A claim leads out of its namespace to a volume, which can in turn own anything.
  let taken = takenSoFar();
  for (const unlisted = new Set(kinds); ; taken = takenSoFar()) {
    const sought = new Set(kindsSoughtFor([...roots, ...taken]));
    const lists = kinds
      .filter((info) => sought.has(info.kind) && unlisted.delete(info))
      .map((info) => list(info, EVERYWHERE));
    if (!isClusterWide && taken.some(({ namespace }) => namespace === '')) {
      isClusterWide = true;
      lists.push(...kinds.map((info) => list(info, '')));
    }
    if (lists.length === 0) break;
    await Promise.all(lists);
  }
  const crds = [...roots, ...taken].filter(
    ({ kind, name }) => kind === CRD && Object.hasOwn(definitions, name),
  );
  return {
    occupants: sortedBy(taken, addressOf),
    definitions: Object.fromEntries(crds.map(({ name }) => [name, definitions[name] ?? ''])),
    failures: sortedBy(failures, ({ kind, namespace }) => `${kind}/${namespace}`),
    undiscoveredGroups,
  };
}
