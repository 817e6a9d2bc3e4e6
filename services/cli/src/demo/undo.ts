import type { Store } from '@sexton/engine';
import type { Queries } from '@sexton/protocol';
import type { Restoration } from '@sexton/queries';
import { applyRestoration, type RestoreResult } from '@sexton/restore';
import { paragraphs } from '../text/output.ts';
import { renderRestored, renderRestorePlan } from '../text/render-restore.ts';
import { commandPorts, type ReachedCluster } from '../wiring/open-cluster.ts';
import type { Show } from './show.ts';
import { PREVIEW } from './story.ts';
import { showCommand } from './tour.ts';

const QPS = 50;
const TIMEOUT_MS = 30_000;
const COMMAND = `restore cm/${PREVIEW.name} -n ${PREVIEW.namespace} --cascade`;

async function planUndo({ say }: Show, queries: Queries): Promise<Restoration> {
  say('', '4. UNDO. The pull request is reopened, so bring back its preview and what went with it.');
  const query = { object: `cm/${PREVIEW.name}`, namespace: PREVIEW.namespace, cascade: true };
  return { ...(await queries.restore(query)), unseen: [] };
}

export async function showUndo(
  show: Show,
  queries: Queries,
  reached: ReachedCluster,
  store: Store,
): Promise<readonly RestoreResult[]> {
  const plan = await planUndo(show, queries);
  const results = await applyRestoration(
    reached.executorOn({ ...commandPorts(reached, QPS), store }),
    plan.items,
    { by: { username: 'admin', via: 'store' }, kinds: reached.discovery.kinds, timeoutMs: TIMEOUT_MS },
    show.signal,
  );
  showCommand(show, `${COMMAND} --apply`, paragraphs(renderRestorePlan(plan), renderRestored(results, plan)));
  return results;
}

/** A recording has no cluster to restore to. */
export async function showUndoPlan(show: Show, queries: Queries): Promise<void> {
  showCommand(show, COMMAND, renderRestorePlan(await planUndo(show, queries)));
}
