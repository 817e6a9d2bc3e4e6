import {
  addressOf,
  CRD,
  crdNameOf,
  digList,
  digText,
  FINALIZER,
  isCustomKind,
  type KindInfo,
  type LiveObject,
  splitKind,
} from '@sexton/model';
import { isLongRunning, type Outline } from './outline.ts';
import { allows, type Grant, isRbac, Rights } from './rights.ts';

/** No workload of an input removes these: Kubernetes does, or its cloud provider, or Sexton. */
const PLATFORM_FINALIZERS = [
  FINALIZER,
  'batch.kubernetes.io/job-tracking',
  'customresourcecleanup.apiextensions.k8s.io',
  'foregroundDeletion',
  'kubernetes',
  'kubernetes.io/pv-controller',
  'kubernetes.io/pv-protection',
  'kubernetes.io/pvc-protection',
  'kubernetes.io/vac-protection',
  'networking.k8s.io/service-cidr-finalizer',
  'orphan',
  'resource.kubernetes.io/delete-protection',
  'service.kubernetes.io/load-balancer-cleanup',
];

/** Those of an object's finalizers that some installed controller must remove. */
export function controllerFinalizers({ finalizers }: Pick<LiveObject, 'finalizers'>): string[] {
  return finalizers.filter((each) => !PLATFORM_FINALIZERS.includes(each));
}

interface Workload {
  readonly address: string;
  readonly grants: readonly Grant[];
}

/**
 * Which workloads of an input remove the finalizers of which objects. Kubernetes does not record
 * that, so it is read from their rights: only one that may update an object can remove its finalizer.
 */
export class FinalizerControllers {
  readonly #workloads: readonly Workload[];
  readonly #rbac: readonly string[];
  readonly #crds: ReadonlySet<string>;
  readonly #domains: ReadonlySet<string>;

  constructor(outlines: readonly Outline[]) {
    const rights = new Rights(outlines);
    const crds = outlines.filter(({ kind }) => kind === CRD);
    this.#workloads = outlines.filter(isLongRunning).map((each) => ({
      address: addressOf(each),
      grants: rights.grantsOf(each).filter(({ rule }) => isForUpdates(rule)),
    }));
    this.#rbac = outlines.filter(isRbac).map(addressOf);
    this.#crds = new Set(crds.map(({ name }) => name));
    this.#domains = new Set(crds.map(({ content }) => domainOf(digText(content, 'spec', 'group') ?? '')));
  }

  /** The namespaces in which objects of a kind could need one of the workloads. An empty one is the whole cluster. */
  scopesOf(info: KindInfo): string[] {
    if (this.#workloads.length > 0 && this.#crds.has(crdNameOf(info))) return [''];
    const scopes = this.#workloads.flatMap(({ grants }) =>
      grants
        .filter((grant) => covers(grant, info, '') && namesGroup(grant, info))
        .map(({ namespace }) => namespace),
    );
    return scopes.includes('') ? [''] : info.namespaced ? [...new Set(scopes)] : [];
  }

  /** The addresses of the workloads that an object needs, if it is ever to go. */
  of(info: KindInfo, object: Pick<LiveObject, 'namespace' | 'finalizers'>): string[] {
    const may = ({ grants }: Workload, subresource: string, fits: (grant: Grant) => boolean): boolean =>
      grants.some(
        (grant) =>
          ['', object.namespace].includes(grant.namespace) && covers(grant, info, subresource) && fits(grant),
      );
    const byName = (grant: Grant): boolean => namesGroup(grant, info);
    const named = this.#workloads.filter((each) => may(each, '', byName));
    if (this.#crds.has(crdNameOf(info))) {
      const able = this.#workloads.filter((each) => may(each, '', () => true));
      return ([named, able].find(({ length }) => length > 0) ?? this.#workloads).map(
        ({ address }) => address,
      );
    }
    // Many programs update objects that are not theirs. A controller writes their status too, or puts its domain in the finalizer.
    // Rights to all of one of Kubernetes' groups show only that the role is generous.
    const isForStatus = (grant: Grant): boolean =>
      byName(grant) &&
      (isCustomKind(info.kind) || digList(grant.rule, 'resources').includes(`${info.plural}/status`));
    const ownDomain = isCustomKind(info.kind) ? domainOf(splitKind(info.kind).group) : undefined;
    const isOfDomain = controllerFinalizers(object)
      .map(domainOf)
      .some((domain) => domain === ownDomain || this.#domains.has(domain));
    return named
      .filter((each) => isOfDomain || may(each, '/status', isForStatus))
      .map(({ address }) => address);
  }

  /** A controller whose rights cannot be traced may have them through any of the input's RBAC. */
  untracedRightsOf(controller: string): readonly string[] {
    return this.#workloads.some(({ address, grants }) => address === controller && grants.length === 0)
      ? this.#rbac
      : [];
  }
}

function isForUpdates(rule: Grant['rule']): boolean {
  return (
    ['update', 'patch'].some((verb) => allows(rule, 'verbs', verb)) &&
    digList(rule, 'resourceNames').length === 0
  );
}

function covers({ rule }: Grant, { kind, plural }: KindInfo, subresource: string): boolean {
  return (
    allows(rule, 'apiGroups', splitKind(kind).group) &&
    [plural, '*'].some((resource) => allows(rule, 'resources', resource + subresource))
  );
}

function namesGroup({ rule }: Grant, { kind }: KindInfo): boolean {
  return digList(rule, 'apiGroups').includes(splitKind(kind).group);
}

/** `fluxcd.io`, for the group `source.toolkit.fluxcd.io` as for the finalizer `finalizers.fluxcd.io`. */
function domainOf(name: string): string {
  return name.replace(/\/.*/, '').split('.').slice(-2).join('.');
}
