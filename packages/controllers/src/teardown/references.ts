import { digText, isCustomKind, isJsonObject, type Json, splitKind, wordsInArguments } from '@sexton/model';
import type { Outline } from './outline.ts';

/** An object that another one names. Its kind has no group, as most references give none. */
export interface Reference {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
}

/**
 * The fields that name an object, as text or with a `name` of their own. Going by the key alone finds
 * them in every corner of a Pod, and in the many custom resources that follow Kubernetes' habits.
 */
const FIELDS: readonly (readonly [RegExp, string])[] = [
  [/secret|^certificateRefs$/i, 'Secret'],
  [/configmap/i, 'ConfigMap'],
  [/^serviceAccount(Name|Ref)?$/, 'ServiceAccount'],
  [/^(service(Name)?|backendRefs)$/, 'Service'],
  [/^claimName$/, 'PersistentVolumeClaim'],
  [/^volumeName$/, 'PersistentVolume'],
  [/^storageClassName$/, 'StorageClass'],
  [/^priorityClassName$/, 'PriorityClass'],
  [/^runtimeClassName$/, 'RuntimeClass'],
  [/^ingressClassName$/, 'IngressClass'],
  [/^gatewayClassName$/, 'GatewayClass'],
  [/^parentRefs$/, 'Gateway'],
  [/^issuerRef$/, 'Issuer'],
  [/^resourceClaimName$/, 'ResourceClaim'],
  [/^resourceClaimTemplateName$/, 'ResourceClaimTemplate'],
  [/^policyName$/, 'ValidatingAdmissionPolicy'],
  [/^policyName$/, 'MutatingAdmissionPolicy'],
];

/** These name what an object is for or is about, which it can do without. */
const NOT_NEEDED = /^(metadata|subjects|claimRef|(scaleT|t)argetRefs?|selector)$/;

/** What a program is told of by name, as in `--configmap=$(POD_NAMESPACE)/settings` or `http://db:5432`. */
const NAMED_IN_ARGUMENTS = ['ConfigMap', 'Secret', 'Service', 'IngressClass'];

export function referencesOf(outline: Outline): Reference[] {
  const found: Reference[] = [];
  const pending: [string, Json][] = Object.entries(outline.content);
  for (const [key, value] of pending) {
    if (NOT_NEEDED.test(key)) continue;
    if (Array.isArray(value)) for (const item of value) pending.push([key, item]);
    else if (isJsonObject(value)) for (const field of Object.entries(value)) pending.push(field);
    const name = typeof value === 'string' ? value : digText(value, 'name');
    if (!name) continue;
    const namespace = digText(value, 'namespace') ?? outline.namespace;
    const stated = digText(value, 'kind');
    const kinds = stated ? [stated] : FIELDS.flatMap(([field, kind]) => (field.test(key) ? kind : []));
    for (const kind of kinds) found.push({ kind, namespace, name });
  }
  return [...found, ...namedInArguments(outline)];
}

/** The Secrets that a custom resource may be there to make, as a Certificate or an ExternalSecret is. */
export function secretsMadeBy({ kind, name, content }: Outline): string[] {
  if (!isCustomKind(kind)) return [];
  const target = digText(content, 'spec', 'target', 'name') ?? name;
  if (splitKind(kind).name.endsWith('Secret')) return [target];
  return splitKind(kind).name === 'Certificate' ? [digText(content, 'spec', 'secretName') ?? name] : [];
}

function namedInArguments(outline: Outline): Reference[] {
  return [...wordsInArguments(outline)].flatMap((word) => {
    const [host = '', namespace] = word.split('.');
    return [
      ...NAMED_IN_ARGUMENTS.map((kind) => ({ kind, namespace: outline.namespace, name: word })),
      ...(namespace ? [{ kind: 'Service', namespace, name: host }] : []),
    ];
  });
}
