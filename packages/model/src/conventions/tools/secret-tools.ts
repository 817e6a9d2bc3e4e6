import type { Convention } from '../convention.ts';
import { annotationOf } from '../metadata.ts';

/** Reflector's, the replicator's and kubed's. */
const SOURCE_MARKS = [
  'reflector.v1.k8s.emberstack.com/reflection-allowed',
  'replicator.v1.mittwald.de/replication-allowed',
  'replicator.v1.mittwald.de/replicate-to',
  'replicator.v1.mittwald.de/replicate-to-matching',
  'kubed.appscode.com/sync',
];
/** These make the object again if it is deleted. */
const MADE_MARKS = [
  'reflector.v1.k8s.emberstack.com/auto-reflects',
  'replicator.v1.mittwald.de/replicated-at',
  'kubed.appscode.com/origin',
];

/** Tools that make and copy Secrets. */
export const SECRET_TOOLS: Convention = {
  useOf(object) {
    const has = (key: string): boolean =>
      ![undefined, 'false'].includes(annotationOf(object, key)?.toLowerCase());
    if (SOURCE_MARKS.some(has)) return 'the source of copies in other namespaces';
    return MADE_MARKS.some(has) ? 'a copy that another tool keeps' : undefined;
  },
  trackingKeys: [
    ...SOURCE_MARKS,
    ...MADE_MARKS,
    'reconcile.external-secrets.io/created-by',
    'reconcile.external-secrets.io/managed',
    'reconcile.external-secrets.io/data-hash',
  ],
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
