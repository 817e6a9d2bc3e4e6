import { joinKind, type Kind, splitKind } from './kind.ts';
import type { Spellable } from './resolve-kind.ts';

/** Kinds by group, with short names after a colon. */
const KINDS: Readonly<Record<string, string>> = {
  '': `ConfigMap:cm Endpoints:ep Event:ev LimitRange:limits Namespace:ns Node:no PersistentVolume:pv
    PersistentVolumeClaim:pvc Pod:po PodTemplate ReplicationController:rc ResourceQuota:quota Secret
    Service:svc ServiceAccount:sa`,
  'admissionregistration.k8s.io': `MutatingWebhookConfiguration ValidatingAdmissionPolicy
    ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration`,
  'apiextensions.k8s.io': 'CustomResourceDefinition:crd:crds',
  'apiregistration.k8s.io': 'APIService',
  apps: 'ControllerRevision DaemonSet:ds Deployment:deploy ReplicaSet:rs StatefulSet:sts',
  autoscaling: 'HorizontalPodAutoscaler:hpa',
  batch: 'CronJob:cj Job',
  'certificates.k8s.io': 'CertificateSigningRequest:csr',
  'coordination.k8s.io': 'Lease',
  'discovery.k8s.io': 'EndpointSlice',
  'events.k8s.io': 'Event:ev',
  'flowcontrol.apiserver.k8s.io': 'FlowSchema PriorityLevelConfiguration',
  'networking.k8s.io': 'IPAddress:ip Ingress:ing IngressClass NetworkPolicy:netpol ServiceCIDR',
  'node.k8s.io': 'RuntimeClass',
  policy: 'PodDisruptionBudget:pdb',
  'rbac.authorization.k8s.io': 'ClusterRole ClusterRoleBinding Role RoleBinding',
  'resource.k8s.io': 'DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice',
  'scheduling.k8s.io': 'PriorityClass:pc',
  'sexton.dev': 'CleanupRule GenerateRule',
  'storage.k8s.io': `CSIDriver CSINode CSIStorageCapacity StorageClass:sc VolumeAttachment
    VolumeAttributesClass:vac`,
};

const CLUSTER_SCOPED = `Namespace Node PersistentVolume MutatingWebhookConfiguration ValidatingAdmissionPolicy
  ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration CustomResourceDefinition APIService
  CertificateSigningRequest FlowSchema PriorityLevelConfiguration IPAddress IngressClass ServiceCIDR RuntimeClass
  ClusterRole ClusterRoleBinding DeviceClass ResourceSlice PriorityClass CleanupRule GenerateRule CSIDriver CSINode
  StorageClass VolumeAttachment VolumeAttributesClass`.split(/\s+/);

function pluralOf(name: string): string {
  if (name === 'Endpoints') return 'endpoints';
  return `${name.toLowerCase().replace(/s$/, 'se').replace(/y$/, 'ie')}s`;
}

/** The stable kinds of Kubernetes 1.34 and Sexton's own, for when there is no cluster to ask. */
export const BUILT_IN_KINDS: readonly (Spellable & { readonly namespaced: boolean })[] = Object.entries(
  KINDS,
).flatMap(([group, kinds]) =>
  kinds.split(/\s+/).map((entry) => {
    const [name = '', ...shortNames] = entry.split(':');
    return {
      kind: joinKind(name, group),
      plural: pluralOf(name),
      shortNames,
      namespaced: !CLUSTER_SCOPED.includes(name),
    };
  }),
);

export function isBuiltInGroup(group: string): boolean {
  return Object.hasOwn(KINDS, group);
}

/** A catalog with the built-in kinds that it lacks added. */
export function withBuiltInKinds(catalog: readonly Spellable[]): Spellable[] {
  const known = new Set(catalog.map(({ kind }) => kind));
  return [...catalog, ...BUILT_IN_KINDS.filter(({ kind }) => !known.has(kind))];
}

/** Whether a kind comes from a CRD or an aggregated API. Their groups have a dot in them. */
export function isCustomKind(kind: Kind): boolean {
  const { group } = splitKind(kind);
  return group === 'sexton.dev' || (group.includes('.') && !isBuiltInGroup(group));
}
