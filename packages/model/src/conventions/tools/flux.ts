import type { Convention } from '../convention.ts';
import { labelOf, namedBy } from '../metadata.ts';

export const FLUX: Convention = {
  keepMarks: { 'kustomize.toolkit.fluxcd.io/prune': (value) => value === 'disabled' },
  handsOffMarks: {
    'kustomize.toolkit.fluxcd.io/reconcile': (value) => value === 'disabled',
    'kustomize.toolkit.fluxcd.io/ssa': (value) => value === 'ignore',
  },
  installations: [
    {
      tool: 'flux',
      noun: 'Flux Kustomization',
      ...namedBy(labelOf, 'kustomize.toolkit.fluxcd.io/name', 'kustomize.toolkit.fluxcd.io/namespace'),
    },
    {
      tool: 'flux-helm',
      noun: 'Flux HelmRelease',
      ...namedBy(labelOf, 'helm.toolkit.fluxcd.io/name', 'helm.toolkit.fluxcd.io/namespace'),
    },
  ],
  plainDomains: ['fluxcd.io'],
};
