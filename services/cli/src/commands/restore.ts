import { requireSameCluster } from '@sexton/engine';
import { stopSignal, systemClock, thisUser } from '@sexton/host';
import { describeObject, type JsonObject, Problem, parseDuration, replaceAt } from '@sexton/model';
import { queriesOn } from '@sexton/protocol';
import { fromRef, type Restoration, type RestoreItem, type RestoreQuery } from '@sexton/queries';
import { applyRestoration, type OpenedItem } from '@sexton/restore';
import { type Opener, openerFor } from '@sexton/sealing';
import type { SourceFlags } from '../flags.ts';
import { readFlagFile } from '../input/read-flag-file.ts';
import { print, printLines, printNotes } from '../text/output.ts';
import { progressLine } from '../text/progress-line.ts';
import { renderManifests } from '../text/render-manifests.ts';
import { renderPreview, renderRestored, renderRestorePlan } from '../text/render-restore.ts';
import { withQueries } from '../wiring/with-queries.ts';
import { objectQueryOf } from './queries.ts';

interface RestoreFlags extends SourceFlags {
  readonly namespace?: string;
  readonly at?: string;
  readonly teardown?: string;
  readonly cascade?: boolean;
  readonly identity?: string;
  readonly apply?: boolean;
  readonly timeout: string;
  readonly qps: number;
}

type Plan = Omit<Restoration, 'items'> & { readonly items: OpenedItem[] };

const NEEDS_A_LOG =
  'Sexton writes nothing without a record, so --apply needs a store that it can append to. Without it, pipe the manifests to "kubectl create -f -".';

/** Without --apply, standard output is only ever manifests, as YAML or as a List. */
export async function restore(flags: RestoreFlags, first?: string, name?: string): Promise<number> {
  const { namespace, at, teardown, cascade, identity } = flags;
  const query = {
    ...(first === undefined ? { namespace } : objectQueryOf(flags, first, name)),
    at,
    teardown,
    cascade,
  };
  const opener = identity === undefined ? undefined : await openerFor(readFlagFile('--identity', identity));
  if (flags.apply) return apply(flags, query, opener);

  const plan = await opened(await withQueries(flags, (queries) => queries.restore(query)), opener);
  // What lacks secret values must not slip through a pipe among others. Asked for by itself, it is printed to be filled in.
  const manifests = plan.items.flatMap((item) =>
    item.state === 'ready' || item.uid === plan.root ? manifestOf(item) : [],
  );
  if (manifests.length > 0 || flags.output === 'json')
    print(flags, { apiVersion: 'v1', kind: 'List', items: manifests }, () => renderManifests(manifests));
  printNotes(renderPreview(plan));
  return manifests.length > 0 ? 0 : 1;
}

async function apply(flags: RestoreFlags, query: RestoreQuery, opener: Opener | undefined): Promise<number> {
  if (flags.server !== undefined) throw new Problem('input', NEEDS_A_LOG);
  const timeoutMs = parseDuration(flags.timeout);
  if (timeoutMs === null)
    throw new Problem('input', '--timeout takes a duration with a unit, such as 90s or 10m.');
  const [{ withStore }, { commandPorts, reachCluster }] = await Promise.all([
    import('../wiring/open-store.ts'),
    import('../wiring/open-cluster.ts'),
  ]);
  return withStore(flags, async (store) => {
    if (store.exportedAt) throw new Problem('input', NEEDS_A_LOG);
    const plan = await opened(await queriesOn(store, systemClock).restore(query), opener);
    const signal = stopSignal();
    const reached = await reachCluster(flags, signal);
    await store.read((snapshot) => snapshot.evaluate((view) => requireSameCluster(view, reached.identity)));
    if (flags.output === 'text') printLines([renderRestorePlan(plan), '']);

    const executor = reached.executorOn({ ...commandPorts(reached, flags.qps), store });
    const total = plan.items.filter(({ manifest }) => manifest).length;
    const results = await applyRestoration(
      executor,
      plan.items,
      {
        by: { username: thisUser(), via: 'store' },
        kinds: reached.discovery.kinds,
        timeoutMs,
        onProgress: (done, [waiting]) =>
          progressLine.say(
            waiting ? `Waiting for ${describeObject(waiting)}` : `Restoring: ${done} of ${total}`,
          ),
      },
      signal,
    );
    print(flags, { ...plan, items: results }, () => renderRestored(results, plan));
    const isDone = results.every(({ outcome }) => ['created', 'restored', 'left-out'].includes(outcome));
    return isDone && total > 0 ? 0 : 1;
  });
}

/** Opens every sealed item, so that a wrong key stops the restore before it has created anything. */
async function opened(restoration: Restoration, opener: Opener | undefined): Promise<Plan> {
  const items: OpenedItem[] = [];
  for (const item of restoration.items) {
    const values = item.sealed && (await opener?.(fromRef(item), item.sealed));
    items.push(values ? { ...asComplete(item), opened: values } : item);
  }
  return { ...restoration, items };
}

function asComplete(item: RestoreItem): RestoreItem {
  const warnings = item.warnings.filter(({ code }) => code !== 'redacted');
  return { ...item, state: item.state === 'incomplete' ? 'ready' : item.state, warnings };
}

function manifestOf({ manifest, sealed, opened }: OpenedItem): object[] {
  if (!sealed || !opened) return manifest ? [manifest] : [];
  const whole = structuredClone(sealed.manifest) as JsonObject;
  replaceAt(whole, opened);
  return [whole];
}
