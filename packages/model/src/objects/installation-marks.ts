/** The labels and annotations by which other tools say which installation an object is part of. */
export const INSTALLATION_MARKS = {
  helmRelease: 'meta.helm.sh/release-name',
  helmNamespace: 'meta.helm.sh/release-namespace',
  argoTracking: 'argocd.argoproj.io/tracking-id',
  argoInstance: 'argocd.argoproj.io/instance',
  fluxName: 'kustomize.toolkit.fluxcd.io/name',
  fluxNamespace: 'kustomize.toolkit.fluxcd.io/namespace',
  fluxHelmName: 'helm.toolkit.fluxcd.io/name',
  fluxHelmNamespace: 'helm.toolkit.fluxcd.io/namespace',
  kappApp: 'kapp.k14s.io/app',
  applySet: 'applyset.kubernetes.io/part-of',
  instance: 'app.kubernetes.io/instance',
} as const;
