import type { Convention } from '../convention.ts';
import { annotationOf, labelOf, namedBy } from '../metadata.ts';

export const HELM: Convention = {
  keepMarks: { 'helm.sh/resource-policy': (value) => value === 'keep' },
  installations: [
    {
      tool: 'helm',
      noun: 'Helm release',
      ...namedBy(annotationOf, 'meta.helm.sh/release-name', 'meta.helm.sh/release-namespace'),
      isFromChart: (manifest) => labelOf(manifest, 'app.kubernetes.io/managed-by') === 'Helm',
    },
  ],
  plainDomains: ['helm.sh'],
};
