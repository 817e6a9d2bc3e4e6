import type { Convention } from '../convention.ts';
import { labelOf, namedBy } from '../metadata.ts';

/** kubectl, Kustomize, and the labels that Kubernetes recommends to every tool. */
export const KUBECTL: Convention = {
  installations: [
    { tool: 'applyset', noun: 'ApplySet', ...namedBy(labelOf, 'applyset.kubernetes.io/part-of') },
    // Charts set this label to their release's name, and Argo CD before version 3 to its application's.
    { tool: 'instance', noun: 'instance', ...namedBy(labelOf, 'app.kubernetes.io/instance') },
  ],
  trackingKeys: ['app.kubernetes.io/managed-by'],
  plainDomains: ['config.k8s.io', 'config.kubernetes.io', 'applyset.kubernetes.io'],
  copyingAnnotations: /last-applied|\/change-cause$/,
};
