import {
  canonicalJson,
  dig,
  digList,
  digText,
  isJsonObject,
  isManagedField,
  type JsonObject,
  labelOf,
} from '@sexton/model';
import type { KindRestore, Path } from '../kind-restore.ts';

/** The addresses and ports that the API server allocated. One that someone chose has a field manager. */
function allocatedIn(service: JsonObject): Path[] {
  const isHeadless = digText(service, 'spec', 'clusterIP') === 'None';
  const fields = ['healthCheckNodePort', ...(isHeadless ? [] : ['clusterIP', 'clusterIPs'])].filter(
    (field) => dig(service, 'spec', field) && !isManagedField(service, 'f:spec', `f:${field}`),
  );
  const ports = digList(service, 'spec', 'ports').flatMap((port, index) => {
    const key = `k:${canonicalJson({ port: dig(port, 'port') ?? 0, protocol: dig(port, 'protocol') ?? 'TCP' })}`;
    return dig(port, 'nodePort') && !isManagedField(service, 'f:spec', 'f:ports', key, 'f:nodePort')
      ? [['spec', 'ports', String(index), 'nodePort']]
      : [];
  });
  return [...fields.map((field) => ['spec', field]), ...ports];
}

export const SERVICE: KindRestore = {
  // A Pod learns of the Services that exist when it starts.
  stage: 'storage, Secrets and Services',
  companions: ['Endpoints', 'EndpointSlice.discovery.k8s.io'],
  serverSet: allocatedIn,
  // A firewall or a load balancer outside the cluster may still point at them.
  adapt: (_manifest, { body }) =>
    isJsonObject(body.spec) && allocatedIn(body).length > 0 ? { followUp: { preferredSpec: body.spec } } : {},
};

export const ENDPOINTS: KindRestore = {
  stage: 'workloads',
  isRemade({ namespace, name, body }, find) {
    const service = find({ kind: 'Service', namespace, name });
    return typeof service === 'string'
      ? labelOf(body, 'endpoints.kubernetes.io/managed-by') !== undefined
      : Object.keys(dig(service, 'spec', 'selector') ?? {}).length > 0;
  },
};

export const ENDPOINT_SLICE: KindRestore = {
  stage: 'workloads',
  // People name the Service as the controller of their own slices too, but a Service makes nothing.
  isRemade({ body }) {
    if (labelOf(body, 'endpointslice.kubernetes.io/managed-by')?.endsWith('.k8s.io')) return true;
    const owners = digList(body, 'metadata', 'ownerReferences');
    return owners.every((owner) => dig(owner, 'kind') === 'Service') ? false : undefined;
  },
};
