import type { Discovery } from '@sexton/engine';
import { type FileRule, type Grant, makesAnyKind, RBAC_GROUP, type Selection } from '@sexton/model';

/** The notes that `sexton rbac` prints for the person who applies its output. */
export function notesOnRoles(
  discovery: Discovery | null,
  { watch, ignore }: Selection,
  rules: readonly FileRule[],
  writes: readonly Grant[],
): string[] {
  const dryRuns = rules.filter(({ spec }) => spec.mode === 'DryRun');
  const generating = dryRuns.filter(({ spec }) => 'generate' in spec);
  const undeclared = rules.filter(({ spec }) => makesAnyKind(spec));
  const everywhere = writes.filter(({ namespace }) => namespace === '').map(({ resource }) => resource);
  const ignored = ignore.join(',');
  return [
    !discovery &&
      'There is no kubeconfig, so these are the roles for the built-in kinds alone, and across the cluster.',
    ...(discovery?.failures ?? []).map(
      ({ group }) => `The kinds of ${group} cannot be discovered, and are left out.`,
    ),
    !watch && ignored && `These roles leave out ${ignored}. Run Sexton with --ignore ${ignored}.`,
    rules.length > 0 &&
      ignored &&
      `A Namespace, or an object with dependents, is held while ${ignored} cannot be listed. Grant that, or run Sexton with --skip-lists ${ignored}.`,
    everywhere.length > 0 &&
      `The write rights to ${[...new Set(everywhere)].sort().join(', ')} are across the cluster.`,
    writes.some(({ group, verbs }) => group === RBAC_GROUP && verbs.includes('create')) &&
      'To generate a binding or a role, Sexton also needs "bind" or "escalate" on the role. Grant that yourself.',
    undeclared.length > 0 &&
      `These roles let ${namesOf(undeclared)} create nothing. List its kinds in "makes".`,
    dryRuns.length > 0 && `A dry run needs no write rights, so there are none for ${namesOf(dryRuns)}.`,
    generating.length > 0 &&
      `If ${namesOf(generating)} was enforced, let Sexton take its finalizers off before you apply these, or run "sexton release-finalizers".`,
  ].flatMap((note) => note || []);
}

function namesOf(rules: readonly FileRule[]): string {
  return rules.map(({ name }) => name).join(', ');
}
