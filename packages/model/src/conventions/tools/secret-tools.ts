import type { Convention } from '../convention.ts';

/** Tools of which Sexton knows only whether their annotations can hold a secret. */
export const SECRET_TOOLS: Convention = {
  plainDomains: [
    'cert-manager.io',
    'emberstack.com',
    'mittwald.de',
    'stakater.com',
    'sealedsecrets.bitnami.com',
  ],
  // Rancher's, and OpenShift's.
  copyingAnnotations: /\/applied$|token-secret\.value$/,
};
