import type { Kind } from '../kinds/kind.ts';

const rbac = (name: string): Kind => `${name}.rbac.authorization.k8s.io`;

export const ROLE = rbac('Role');
export const CLUSTER_ROLE = rbac('ClusterRole');
export const BINDINGS: readonly Kind[] = [rbac('RoleBinding'), rbac('ClusterRoleBinding')];
export const CLAIM = 'PersistentVolumeClaim';

/** For a place that gives a name, and does not say of what kind. */
export const ANY_KIND = '*';

/** The kinds for which every use that Kubernetes knows of is in this file. Only these can be called unused. */
export const REFERABLE_KINDS: readonly Kind[] = [
  CLUSTER_ROLE,
  'ConfigMap',
  CLAIM,
  ROLE,
  'Secret',
  'ServiceAccount',
];

/**
 * One place in which a kind names an object. A step of the path can be several keys with `|` between, in which `*` is
 * any text, and a list stands for each of its items. At the end is a name, or a map with a `name` and perhaps a
 * `namespace`. If that has a `kind` too, it must be the one here.
 */
export type ReferencePath = readonly [from: Kind, path: string, to: Kind];

/** Where each workload has the spec of its Pods. */
export const POD_SPECS: ReadonlyMap<Kind, string> = new Map([
  ['Pod', 'spec'],
  ['PodTemplate', 'template.spec'],
  ['ReplicationController', 'spec.template.spec'],
  ['ReplicaSet.apps', 'spec.template.spec'],
  ['Deployment.apps', 'spec.template.spec'],
  ['StatefulSet.apps', 'spec.template.spec'],
  ['DaemonSet.apps', 'spec.template.spec'],
  ['Job.batch', 'spec.template.spec'],
  ['CronJob.batch', 'spec.jobTemplate.spec.template.spec'],
]);

const CONTAINERS = 'containers|initContainers|ephemeralContainers';

const IN_POD_SPEC: readonly (readonly [path: string, to: Kind])[] = [
  [`${CONTAINERS}.env.valueFrom.configMapKeyRef`, 'ConfigMap'],
  [`${CONTAINERS}.envFrom.configMapRef`, 'ConfigMap'],
  ['volumes.configMap', 'ConfigMap'],
  ['volumes.projected.sources.configMap', 'ConfigMap'],
  [`${CONTAINERS}.env.valueFrom.secretKeyRef`, 'Secret'],
  [`${CONTAINERS}.envFrom.secretRef`, 'Secret'],
  ['volumes.secret|azureFile.secretName', 'Secret'],
  ['volumes.projected.sources.secret', 'Secret'],
  ['volumes.csi.nodePublishSecretRef', 'Secret'],
  ['volumes.cephfs|cinder|flexVolume|iscsi|rbd|scaleIO|storageos.secretRef', 'Secret'],
  ['imagePullSecrets', 'Secret'],
  ['volumes.persistentVolumeClaim.claimName', CLAIM],
  ['volumes.ephemeral.volumeClaimTemplate.spec.dataSource|dataSourceRef', CLAIM],
  ['serviceAccountName', 'ServiceAccount'],
];

const INGRESS = 'Ingress.networking.k8s.io';

export const REFERENCE_PATHS: readonly ReferencePath[] = [
  ...[...POD_SPECS].flatMap(([kind, spec]) =>
    IN_POD_SPEC.map(([path, to]): ReferencePath => [kind, `${spec}.${path}`, to]),
  ),
  ['StatefulSet.apps', 'spec.volumeClaimTemplates.spec.dataSource|dataSourceRef', CLAIM],
  [CLAIM, 'spec.dataSource|dataSourceRef', CLAIM],
  [CLAIM, 'spec.volumeName', 'PersistentVolume'],
  ['ServiceAccount', 'secrets|imagePullSecrets', 'Secret'],
  ['Secret', 'metadata.annotations.kubernetes*io/service-account*name', 'ServiceAccount'],
  [INGRESS, 'spec.tls.secretName', 'Secret'],
  [INGRESS, 'spec.defaultBackend.service', 'Service'],
  [INGRESS, 'spec.rules.http.paths.backend.service', 'Service'],
  ['PersistentVolume', 'spec.*.secretRef|*SecretRef|secretName', 'Secret'],
  ['StorageClass.storage.k8s.io', 'parameters.*secret-name|*SecretName|secretName', 'Secret'],
  [rbac('RoleBinding'), 'roleRef', ROLE],
  ...BINDINGS.flatMap((kind): ReferencePath[] => [
    [kind, 'roleRef', CLUSTER_ROLE],
    [kind, 'subjects', 'ServiceAccount'],
  ]),
  // A right to one object by name is there for a program that reads it through the API.
  [ROLE, 'rules.resourceNames', ANY_KIND],
  [CLUSTER_ROLE, 'rules.resourceNames', ANY_KIND],
  ['ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io', 'spec.paramRef', 'ConfigMap'],
];

/** Ingress controllers, reloaders and tools that copy Secrets take names in annotations like these, on any kind. */
export const NAMING_ANNOTATION = /secret|config-?map|headers$|\/reflects$|\/replicate-from$/i;
