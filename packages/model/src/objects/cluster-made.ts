import type { Kind } from '../kinds/kind.ts';
import type { ObjectName } from './identity.ts';

const CLUSTER_MADE: readonly (readonly [Kind, RegExp])[] = [
  ['ServiceAccount', /^default$/],
  ['ConfigMap', /^(kube-root-ca|openshift-service-ca)\.crt$/],
  ['Secret', /^default-token-[a-z0-9]{5}$/],
];

/** Whether the cluster puts an object into every namespace by itself. */
export function isClusterMade(object: ObjectName): boolean {
  return CLUSTER_MADE.some(([kind, name]) => kind === object.kind && name.test(object.name));
}
