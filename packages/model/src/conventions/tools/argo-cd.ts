import { dig, digList, digText, type Json } from '../../json/json.ts';
import { joinKind } from '../../kinds/kind.ts';
import type { Convention, InstallationState, RemovalFacts } from '../convention.ts';
import { annotationOf, labelOf } from '../metadata.ts';

const TRACKING_ID = 'argocd.argoproj.io/tracking-id';
const INSTANCE_LABEL = 'argocd.argoproj.io/instance';

export const ARGO_CD: Convention = {
  keepMarks: {
    'argocd.argoproj.io/sync-options': (value) =>
      value.split(',').some((option) => /^(prune|delete)=(false|confirm)$/.test(option.replace(/\s/g, ''))),
  },
  installations: [
    {
      tool: 'argocd',
      noun: 'Argo CD application',
      keys: [TRACKING_ID, INSTANCE_LABEL],
      nameIn: (object) => trackingApplication(object) ?? labelOf(object, INSTANCE_LABEL),
      stateOf,
    },
  ],
  removal: {
    mechanism: 'gitops-prune',
    stateOf(object) {
      const tracked =
        trackingApplication(object) ??
        labelOf(object, INSTANCE_LABEL) ??
        labelOf(object, 'app.kubernetes.io/instance');
      return tracked ? stateOf({ name: tracked }) : undefined;
    },
    explain: explainRemoval,
  },
  plainDomains: ['argoproj.io'],
};

/** An application outside Argo CD's own namespace is tracked as `NAMESPACE_NAME`. */
function stateOf({ name: tracked }: { name: string }): InstallationState {
  const [name = '', namespace] = tracked.split('_').reverse();
  return { kinds: ['Application.argoproj.io'], namespace, name };
}

/** Argo CD ignores a tracking id that names another object, as controllers copy annotations to what they make. */
function trackingApplication(object: Json): string | undefined {
  const id = annotationOf(object, TRACKING_ID) ?? '';
  const [, application, kind, name] = /^([^:]+):[^/]*\/([^:]+):[^/]*\/(.+)$/.exec(id) ?? [];
  return kind === digText(object, 'kind') && name === digText(object, 'metadata', 'name')
    ? application
    : undefined;
}

/** The result of a sync lists what it pruned. It must be the sync that was running at the time. */
function explainRemoval({ removed, before, after }: RemovalFacts): string | undefined {
  const subject = `the Argo CD application ${digText(before, 'metadata', 'name')}`;
  const isIt = (resource: Json): boolean =>
    joinKind(digText(resource, 'kind') ?? '', digText(resource, 'group') ?? '') === removed.kind &&
    digText(resource, 'name') === removed.name &&
    ['', digText(resource, 'namespace')].includes(removed.namespace);
  const cascades = digList(before, 'metadata', 'finalizers').some((finalizer) =>
    String(finalizer).startsWith('resources-finalizer.argocd.argoproj.io'),
  );
  if (
    cascades &&
    dig(before, 'metadata', 'deletionTimestamp') &&
    digList(before, 'status', 'resources').some(isIt)
  )
    return `It was part of ${subject}, which was being deleted.`;

  const operation = dig(before, 'status', 'operationState');
  if (digText(operation, 'phase') !== 'Running') return undefined;
  const result = after
    .map((version) => dig(version, 'status', 'operationState'))
    .filter((later) => digText(later, 'startedAt') === digText(operation, 'startedAt'))
    .map((later) => dig(later, 'syncResult'))
    .find((each) =>
      digList(each, 'resources').some((item) => isIt(item) && digText(item, 'status') === 'Pruned'),
    );
  if (!result) return undefined;
  const revision = digText(result, 'revision');
  return `Argo CD pruned it, when it synced ${subject}${revision ? ` to ${revision}` : ''}.`;
}
