import type { Reason } from '../records/cleanup-verdict.ts';

export type DeletionPath = 'cleanup' | 'generate' | 'teardown';
export type GuardEffect = 'blocks' | 'approvable' | 'n/a';

const effects = (
  cleanup: GuardEffect,
  generate: GuardEffect,
  teardown: GuardEffect,
): Record<DeletionPath, GuardEffect> => ({
  cleanup,
  generate,
  teardown,
});

/** What each guard does on each path that deletes. A test holds docs/reference/guards.md to this. */
export const GUARDS: { readonly [Guard in Reason]?: Readonly<Record<DeletionPath, GuardEffect>> } = {
  keep: effects('blocks', 'blocks', 'blocks'),
  paused: effects('blocks', 'blocks', 'blocks'),
  protected: effects('blocks', 'blocks', 'blocks'),
  'takes-protected': effects('blocks', 'blocks', 'blocks'),
  'blast-radius-unknown': effects('blocks', 'blocks', 'blocks'),
  'kind-blind': effects('blocks', 'blocks', 'n/a'),
  'clock-skew': effects('blocks', 'n/a', 'n/a'),
  unconfirmed: effects('blocks', 'n/a', 'n/a'),
  budget: effects('approvable', 'approvable', 'n/a'),
  recreated: effects('approvable', 'n/a', 'n/a'),
  'controller-owned': effects('approvable', 'approvable', 'n/a'),
  'trigger-replaced': effects('approvable', 'n/a', 'n/a'),
  'trigger-never-seen': effects('approvable', 'n/a', 'n/a'),
  'never-used': effects('approvable', 'n/a', 'n/a'),
  'restored-from-backup': effects('approvable', 'n/a', 'n/a'),
  'policy-unknown': effects('approvable', 'n/a', 'n/a'),
  'rule-missing': effects('n/a', 'approvable', 'n/a'),
};

/** No guard is approvable on one path and blocks on another. */
export function isApprovable(reason: Reason): boolean {
  return Object.values(GUARDS[reason] ?? {}).includes('approvable');
}

export const APPROVABLE_REASONS: readonly Reason[] = (Object.keys(GUARDS) as Reason[]).filter(isApprovable);
