import { requireSameCluster } from '@sexton/engine';
import { stopSignal, systemClock, thisUser } from '@sexton/host';
import { Problem } from '@sexton/model';
import { queriesOn } from '@sexton/protocol';
import type { RestoreQuery } from '@sexton/queries';
import { applyRestoration } from '@sexton/restore';
import type { SourceFlags } from '../flags.ts';
import { describeRef } from '../text/describe.ts';
import { print, printNotes } from '../text/output.ts';
import { renderManifests } from '../text/render-manifests.ts';
import { renderCaveats } from '../text/render-queries.ts';
import { renderRestored, renderWarnings } from '../text/render-restore.ts';
import { withQueries } from '../wiring/with-queries.ts';
import { objectQueryOf } from './queries.ts';

interface RestoreFlags extends SourceFlags {
  readonly namespace?: string;
  readonly cascade?: boolean;
  readonly apply?: boolean;
  readonly qps: number;
}

const NEEDS_A_LOG =
  'Sexton writes nothing without a record, so --apply needs a store that it can append to. Without it, pipe the manifests to "kubectl create -f -".';

/** Standard output is only ever manifests, as YAML or as a List. */
export async function restore(flags: RestoreFlags, first: string, name?: string): Promise<number> {
  const query = { ...objectQueryOf(flags, first, name), cascade: flags.cascade };
  if (flags.apply) return apply(flags, query);
  const { items, unseen } = await withQueries(flags, (queries) => queries.restore(query));
  // What lacks secret values must not slip through a pipe among others. Asked for by itself, it is printed to be filled in.
  const withheld = items.filter(({ state, cause }) => state === 'incomplete' && cause !== null);
  const manifests = items
    .map((item) => (withheld.includes(item) ? null : item.manifest))
    .filter((manifest) => manifest !== null);
  print(flags, { apiVersion: 'v1', kind: 'List', items: manifests }, () => renderManifests(manifests));
  const isUnlinked = items.some(({ droppedOwners }) =>
    droppedOwners.some((owner) => items.some(({ uid }) => uid === owner.uid)),
  );
  printNotes([
    ...renderWarnings(items),
    ...withheld.map(
      (item) => `Left out: ${describeRef(item)}: To fill its values in, run "sexton restore ${item.uid}".`,
    ),
    isUnlinked &&
      "Note: The owners' new uids are not known yet, so their dependents do not name them. With --apply they do.",
    ...renderCaveats(unseen),
  ]);
  return manifests.length > 0 ? 0 : 1;
}

async function apply(flags: RestoreFlags, query: RestoreQuery): Promise<number> {
  if (flags.server !== undefined) throw new Problem('input', NEEDS_A_LOG);
  const [{ withStore }, { commandPorts, reachCluster }] = await Promise.all([
    import('../wiring/open-store.ts'),
    import('../wiring/open-cluster.ts'),
  ]);
  return withStore(flags, async (store) => {
    if (store.exportedAt) throw new Problem('input', NEEDS_A_LOG);
    const { items, unseen } = await queriesOn(store, systemClock).restore(query);
    const signal = stopSignal();
    const reached = await reachCluster(flags, signal);
    await store.read((snapshot) => snapshot.evaluate((view) => requireSameCluster(view, reached.identity)));
    const executor = reached.executorOn({ ...commandPorts(reached, flags.qps), store });
    const results = await applyRestoration(executor, items, { username: thisUser(), via: 'store' }, signal);
    print(flags, { items: results, unseen }, () => renderRestored(results));
    return results.every(({ outcome }) => outcome !== 'failed' && outcome !== 'exists') ? 0 : 1;
  });
}
