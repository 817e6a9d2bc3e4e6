import {
  CRD,
  crdNameOf,
  digText,
  GENERATE_RULE,
  type KindInfo,
  type ObjectFacts,
  type RemovalDoubt,
} from '@sexton/model';
import { kindNamed } from '@sexton/state';
import type { FileRules } from './config.ts';
import type { WatcherContext } from './watcher-context.ts';

/** Why a rule's removal from the files may be unintended. `before` is what this watcher last applied, if anything. */
export function removalDoubtOfFile(
  name: string,
  before: FileRules | undefined,
  now: FileRules,
): RemovalDoubt | null {
  if (!before?.rules.some((rule) => rule.name === name)) return 'not-loaded';
  return before.rules.length > 1 && now.rules.length === 0 ? 'all-files-gone' : null;
}

/**
 * Why the deletion of rules in the cluster may be unintended. Removing a CRD deletes its objects one by one, as a
 * user would, and the CRD's own event may come later. So this reads the CRD, which is terminating by then.
 */
export async function removalDoubtOfEvents(
  { cluster, store }: WatcherContext,
  info: KindInfo,
  leaving: readonly ObjectFacts[],
  signal: AbortSignal,
): Promise<RemovalDoubt | 'aborted' | null> {
  if (leaving.length === 0) return 'unseen';
  // It does not matter why a CleanupRule was removed.
  if (info.kind !== GENERATE_RULE) return null;
  const crds = await store.read((snapshot) => snapshot.evaluate((view) => kindNamed(view, CRD)));
  const reply =
    crds && (await cluster.get(crds, { kind: CRD, namespace: '', name: crdNameOf(info) }, signal));
  if (!reply || reply.type === 'failed') return signal.aborted ? 'aborted' : 'unseen';
  if (reply.type === 'absent' || digText(reply.object, 'metadata', 'deletionTimestamp')) return 'crd-removed';
  const definedAt = Date.parse(digText(reply.object, 'metadata', 'creationTimestamp') ?? '');
  const wasInstalledAgain = leaving.some(({ createdAt }) => Date.parse(createdAt ?? '') < definedAt);
  return wasInstalledAgain ? 'crd-removed' : null;
}
