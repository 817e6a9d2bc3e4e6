import {
  addressOf,
  CRD,
  crdNameOf,
  type Discovery,
  type FactsReply,
  identityOf,
  isCustomKind,
  isWorthListing,
  type KindInfo,
  listFacts,
  NAMESPACE,
  type ObjectFacts,
  type Occupant,
  Reach,
  Semaphore,
  type Surroundings,
} from '@sexton/core';
import { persist } from './persist.ts';
import type { ClusterPorts } from './ports.ts';

const CONCURRENT_LISTS = 8;
/** Kubernetes supports 150,000 Pods. */
const MAX_OF_A_KIND = 200_000;

export function toOccupant(facts: ObjectFacts): Occupant {
  const { keptBy, partOf, owners, finalizers, terminating } = facts;
  return {
    ...identityOf(facts),
    keptBy,
    partOf,
    ownerUids: owners.map(({ uid }) => uid),
    finalizers,
    terminating,
  };
}

export interface Outlook {
  readonly discovery: Discovery;
  readonly skipLists: readonly string[];
  /** Groups whose APIServices go before any Namespace does. */
  readonly doomedGroups: readonly string[];
}

/** Lists all that could go with some objects. A cluster-scoped one can own anything, anywhere. */
export async function lookAround(
  { cluster, clock }: ClusterPorts,
  roots: readonly Occupant[],
  { discovery, skipLists, doomedGroups }: Outlook,
  signal: AbortSignal,
): Promise<Surroundings> {
  const kinds = discovery.kinds.filter((info) => isWorthListing(info, skipLists));
  const slots = new Semaphore(CONCURRENT_LISTS);
  const occupants = new Map<string, Occupant>();
  const failures: Surroundings['failures'] = [];
  const unserved = new Set<KindInfo>();
  const list = async (info: KindInfo, namespace: string): Promise<boolean> => {
    const once = (): Promise<FactsReply> =>
      slots.run(() => listFacts(cluster, info, namespace, () => true, signal, MAX_OF_A_KIND));
    const reply = await persist(clock, once, signal);
    if (reply.type !== 'failed') for (const facts of reply.facts) occupants.set(facts.uid, toOccupant(facts));
    // A kind that is not served cannot be seen by the garbage collector either.
    else if (reply.reason === 'not-served' && isCustomKind(info.kind)) unserved.add(info);
    else failures.push({ kind: info.kind, namespace, reason: reply.reason, message: reply.message });
    return reply.type !== 'failed';
  };

  const isWide = roots.some(({ namespace }) => namespace === '');
  const namespaces = new Set(
    roots.flatMap(({ kind, namespace, name }) => (kind === NAMESPACE ? name : namespace || [])),
  );
  await Promise.all(
    kinds.map(async (info) => {
      // Someone who may not list a kind across the cluster may still list it in these namespaces.
      if ((isWide && (await list(info, ''))) || !info.namespaced) return;
      await Promise.all([...namespaces].map((namespace) => list(info, namespace)));
    }),
  );

  const undiscoveredGroups = discovery.failures
    .map(({ group }) => group)
    .filter(
      (group) =>
        !doomedGroups.includes(group) && !group.endsWith('metrics.k8s.io') && !skipLists.includes('*'),
    );
  const definitions = Object.fromEntries(
    discovery.kinds.filter((info) => !unserved.has(info)).map((info) => [crdNameOf(info), info.kind]),
  );
  const reach = new Reach({ occupants: [...occupants.values()], definitions, failures, undiscoveredGroups });
  // One that another root takes is kept too: it may be what holds that root back.
  const taken = [...new Set(roots.flatMap((root) => reach.takenBy(root)))];
  const crds = [...roots, ...taken].filter(
    ({ kind, name }) => kind === CRD && Object.hasOwn(definitions, name),
  );
  return {
    occupants: taken.sort((a, b) => (addressOf(a) < addressOf(b) ? -1 : 1)),
    definitions: Object.fromEntries(crds.map(({ name }) => [name, definitions[name] ?? ''])),
    failures: failures.sort((a, b) => (`${a.kind}/${a.namespace}` < `${b.kind}/${b.namespace}` ? -1 : 1)),
    undiscoveredGroups,
  };
}
