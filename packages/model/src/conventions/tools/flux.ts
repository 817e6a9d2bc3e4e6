import { dig, digList, digText, type Json } from '../../json/json.ts';
import { splitKind } from '../../kinds/kind.ts';
import { conditionOf } from '../../objects/conditions.ts';
import { RBAC_GROUP } from '../../rbac/roles.ts';
import type { Convention, RemovalFacts } from '../convention.ts';
import { labelOf, markValues, namedBy } from '../metadata.ts';

const KUSTOMIZATION = 'Kustomization.kustomize.toolkit.fluxcd.io';
const NAME = 'kustomize.toolkit.fluxcd.io/name';
const NAMESPACE = 'kustomize.toolkit.fluxcd.io/namespace';
const PRUNE = 'kustomize.toolkit.fluxcd.io/prune';

export const FLUX: Convention = {
  keepMarks: { [PRUNE]: (value) => value === 'disabled' },
  handsOffMarks: {
    'kustomize.toolkit.fluxcd.io/reconcile': (value) => value === 'disabled',
    'kustomize.toolkit.fluxcd.io/ssa': (value) => value === 'ignore',
  },
  installations: [
    {
      tool: 'flux',
      noun: 'Flux Kustomization',
      ...namedBy(labelOf, NAME, NAMESPACE),
      stateOf: (name) => ({ kinds: [KUSTOMIZATION], ...name }),
    },
    {
      tool: 'flux-helm',
      noun: 'Flux HelmRelease',
      ...namedBy(labelOf, 'helm.toolkit.fluxcd.io/name', 'helm.toolkit.fluxcd.io/namespace'),
      stateOf: (name) => ({ kinds: ['HelmRelease.helm.toolkit.fluxcd.io'], ...name }),
    },
  ],
  removal: {
    mechanism: 'gitops-prune',
    stateOf(object) {
      const [name, namespace] = [NAME, NAMESPACE].map((key) => labelOf(object, key));
      if (!name || !namespace || markValues(object, PRUNE).includes('disabled')) return undefined;
      return { kinds: [KUSTOMIZATION], namespace, name };
    },
    explain: explainRemoval,
  },
  plainDomains: ['fluxcd.io'],
};

/** Flux says that it is reconciling, then prunes, and then writes the new inventory. */
function explainRemoval({ removed, before, after }: RemovalFacts): string | undefined {
  const { group, name: kind } = splitKind(removed.kind);
  const name = group === RBAC_GROUP ? removed.name.replaceAll(':', '__') : removed.name;
  const id = [removed.namespace, name, group, kind].join('_');
  const lists = (kustomization: Json): boolean =>
    digList(kustomization, 'status', 'inventory', 'entries').some((entry) => digText(entry, 'id') === id);
  if (!lists(before)) return undefined;

  const subject = `the Flux Kustomization ${digText(before, 'metadata', 'name')}`;
  const prunes = dig(before, 'spec', 'prune') === true;
  if (dig(before, 'metadata', 'deletionTimestamp')) {
    const policy = digText(before, 'spec', 'deletionPolicy') ?? 'MirrorPrune';
    const deletes = policy === 'MirrorPrune' ? prunes : policy !== 'Orphan';
    return deletes ? `It was part of ${subject}, which was being deleted.` : undefined;
  }
  const ended = after.findIndex((version) => !conditionOf(version, 'Reconciling'));
  const dropped = (ended < 0 ? after : after.slice(0, ended + 1)).find((version) => !lists(version));
  if (!prunes || !dropped || !conditionOf(before, 'Reconciling')) return undefined;
  const revision = digText(dropped, 'status', 'lastAttemptedRevision');
  return `Flux pruned it, as ${subject} no longer had it${revision ? ` at ${revision}` : ''}.`;
}
