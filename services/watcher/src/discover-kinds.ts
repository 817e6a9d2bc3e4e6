import type { Appender, Discovery } from '@sexton/engine';
import { CRD, type Failure, type Kind, sameJson, splitKind } from '@sexton/model';
import { definitionOf, kindNamed, rowOf, WHOLE } from '@sexton/state';
import type { WatcherContext } from './watcher-context.ts';

export interface Removal {
  readonly kind: Kind;
  /** Only if the CRD is gone are the objects known to be gone. An aggregated API can leave and keep its data. */
  readonly crdIsGone: boolean;
}

export interface DiscoveredKinds {
  readonly type: 'found';
  readonly discovery: Discovery;
  readonly removals: readonly Removal[];
}

/**
 * Discovers the cluster's kinds. A missing kind is not always removed: its group's discovery may have failed, or its
 * CRD may serve no version.
 */
export async function discoverKinds(
  { cluster, store }: WatcherContext,
  signal: AbortSignal,
): Promise<DiscoveredKinds | Failure> {
  const discovery = await cluster.discover(signal);
  if (discovery.type === 'failed') return discovery;
  const present = new Set(discovery.kinds.map(({ kind }) => kind));
  const unsure = new Set(discovery.failures.map(({ group }) => group));
  const { crdInfo, missing } = await store.read((snapshot) =>
    snapshot.evaluate((view) => ({
      crdInfo: kindNamed(view, CRD),
      missing: view
        .rows('kinds', WHOLE)
        .filter(({ kind, served }) => served && !present.has(kind) && !unsure.has(splitKind(kind).group))
        .map((info) => ({ kind: info.kind, crd: definitionOf(view, info) })),
    })),
  );

  const removals: Removal[] = [];
  for (const { kind, crd } of missing) {
    if (!crd || !crdInfo) removals.push({ kind, crdIsGone: false });
    else if ((await cluster.get(crdInfo, crd, signal)).type === 'absent')
      removals.push({ kind, crdIsGone: true });
  }
  return { type: 'found', discovery, removals };
}

export function recordDiscovery(log: Appender, { kinds, failures, ...found }: Discovery): void {
  for (const info of kinds) {
    if (!sameJson(kindNamed(log.view, info.kind), { ...info, served: true }))
      log.add({ type: 'kind-discovered', ...info });
  }
  const groupsOf = (of: Discovery['failures'] = []): string[] => of.map(({ group }) => group);
  const { discoveryFailures, serverVersion = null } = rowOf(log.view, 'cluster', WHOLE) ?? {};
  const version = found.version ?? serverVersion;
  if (!sameJson([groupsOf(failures), version], [groupsOf(discoveryFailures), serverVersion]))
    log.add({ type: 'discovery', failures: [...failures], version });
}
