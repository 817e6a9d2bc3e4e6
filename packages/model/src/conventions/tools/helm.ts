import { elapsedMs } from '../../time/instant.ts';
import type { Convention, InstallationState, RemovalFacts } from '../convention.ts';
import { annotationOf, labelOf, namedBy } from '../metadata.ts';

const RELEASE_NAME = 'meta.helm.sh/release-name';
const RELEASE_NAMESPACE = 'meta.helm.sh/release-namespace';
const RESOURCE_POLICY = 'helm.sh/resource-policy';
/** Helm's own timeout for the hooks that come first. A release that it never finished stays pending for good. */
const MAX_PENDING_MS = 300_000;

const stateOf = ({ namespace, name }: { namespace: string; name: string }): InstallationState => ({
  kinds: ['Secret', 'ConfigMap'],
  namespace: namespace || undefined,
  name: `sh.helm.release.v1.${name}.v`,
  isPrefix: true,
});

export const HELM: Convention = {
  keepMarks: { [RESOURCE_POLICY]: (value) => value === 'keep' },
  installations: [
    {
      tool: 'helm',
      noun: 'Helm release',
      ...namedBy(annotationOf, RELEASE_NAME, RELEASE_NAMESPACE),
      stateOf,
      isFromChart: (manifest) => labelOf(manifest, 'app.kubernetes.io/managed-by') === 'Helm',
    },
  ],
  useOf: (object) => (labelOf(object, 'owner') === 'helm' ? 'the record of a Helm release' : undefined),
  removal: {
    mechanism: 'helm',
    stateOf(object) {
      const [release, namespace] = [RELEASE_NAME, RELEASE_NAMESPACE].map((key) => annotationOf(object, key));
      if (!release || !namespace || annotationOf(object, RESOURCE_POLICY) === 'keep') return undefined;
      return stateOf({ namespace, name: release });
    },
    explain: explainRemoval,
  },
  plainDomains: ['helm.sh'],
};

/** Each revision has a record, whose labels say what Helm is doing. */
function explainRemoval({ body, before, since, at }: RemovalFacts): string | undefined {
  const [name, status, revision] = ['name', 'status', 'version'].map((key) => labelOf(before, key));
  if (name !== annotationOf(body, RELEASE_NAME) || elapsedMs(since, at) > MAX_PENDING_MS) return undefined;
  if (status === 'uninstalling') return `Helm was uninstalling the release ${name}.`;
  if (status !== 'pending-upgrade' && status !== 'pending-rollback') return undefined;
  return `Revision ${revision} of the Helm release ${name}${status === 'pending-rollback' ? ', a rollback,' : ''} dropped it.`;
}
