import {
  addressOf,
  boundedKey,
  crdNameOf,
  isCustomKind,
  type Kind,
  type KindInfo,
  type Named,
  type ObjectName,
} from '@sexton/model';
import type { Manifest } from './manifests.ts';

/** Kinds that have moved to another group. The object is the same. */
const MOVED: Readonly<Record<string, Kind>> = {
  'daemonset.extensions': 'DaemonSet.apps',
  'deployment.extensions': 'Deployment.apps',
  'replicaset.extensions': 'ReplicaSet.apps',
  'ingress.extensions': 'Ingress.networking.k8s.io',
  'networkpolicy.extensions': 'NetworkPolicy.networking.k8s.io',
};

export interface DefaultNamespace {
  readonly name: string;
  /** It was given with -n, and is not just the context's. */
  readonly isExplicit: boolean;
}

type Resolved = Named & Pick<Manifest, 'installations' | 'isFromChart' | 'handsOffMark'>;

/** Finds the objects that manifests mean, each once. A manifest's version does not matter: any that is served shows the object. */
export function resolveManifests(
  manifests: readonly Manifest[],
  served: readonly KindInfo[],
  fallback: DefaultNamespace,
): Resolved[] {
  const defined = manifests.flatMap(({ name, defines }) => (defines ? { ...defines, crd: name } : []));
  const known = [
    ...defined,
    ...served.map((info) => ({ ...info, crd: isCustomKind(info.kind) ? crdNameOf(info) : null })),
  ];
  const kinds = new Map(known.map((each) => [each.kind.toLowerCase(), each]));
  const infoOf = (kind: Kind): (typeof known)[number] | undefined =>
    kinds.get((MOVED[kind.toLowerCase()] ?? kind).toLowerCase());
  const resolve = ({ kind, namespace, name }: ObjectName): ObjectName => {
    const info = infoOf(kind);
    return {
      kind: info?.kind ?? kind,
      namespace: !info ? namespace : info.namespaced ? namespace || fallback.name : '',
      name,
    };
  };

  const named = new Map<string, Resolved>();
  for (const manifest of manifests) {
    const name = resolve(manifest);
    const twin = named.get(addressOf(name));
    const dependsOn = [
      ...(twin?.dependsOn ?? []),
      ...manifest.dependsOn.map((each) => addressOf(resolve(each))),
    ];
    // It must not change when the kind's CRD has gone.
    const key = boundedKey(
      `${manifest.kind.toLowerCase()}/${manifest.namespace || fallback.name}/${manifest.name}`,
    );
    named.set(addressOf(name), {
      ...name,
      key,
      source: manifest.source,
      crd: infoOf(manifest.kind)?.crd ?? null,
      installations: manifest.installations,
      isFromChart: manifest.isFromChart,
      ...(twin ?? (manifest.role && { role: manifest.role })),
      handsOffMark: twin?.handsOffMark ?? manifest.handsOffMark,
      dependsOn,
    });
  }
  return [...named.values()];
}
