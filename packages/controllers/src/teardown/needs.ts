import {
  API_SERVICE,
  addressOf,
  addTo,
  CRD,
  dig,
  digList,
  digText,
  type Json,
  type Kind,
  matchesSelector,
  podOf,
  type Selector,
  splitKind,
} from '@sexton/model';
import type { Outline } from './outline.ts';
import { type Reference, referencesOf, secretsMadeBy } from './references.ts';
import { accountOf, allows, type Grant, Rights } from './rights.ts';
import { isWebhookConfiguration } from './stages.ts';

/** The kinds that apply to Pods by their labels, and where each has its selector. */
const POD_SELECTORS: Readonly<Record<Kind, (spec: Json | undefined) => Json | undefined>> = {
  Service: (spec) =>
    Object.keys(dig(spec, 'selector') ?? {}).length > 0
      ? { matchLabels: dig(spec, 'selector') ?? {} }
      : undefined,
  'PodDisruptionBudget.policy': (spec) => dig(spec, 'selector'),
  'NetworkPolicy.networking.k8s.io': (spec) => dig(spec, 'podSelector') ?? {},
};

/** For each object of an input, by address, the others that it cannot work without. */
export function needsAmong(outlines: readonly Outline[]): Map<string, string[]> {
  const graph = new Needs(outlines);
  const needsOf = (outline: Outline): string[] =>
    [...new Set(graph.of(outline))].flatMap((each) => (each === outline ? [] : addressOf(each))).sort();
  return new Map(outlines.map((outline) => [addressOf(outline), needsOf(outline)]));
}

function pairsOf(labels: Json | undefined): string[] {
  return Object.entries(labels ?? {}).map(([key, value]) => `${key}=${value}`);
}

class Needs {
  readonly #rights: Rights;
  readonly #references = new Map<Outline, Reference[]>();
  /** Objects under what they are to others, such as `named Secret/shop/tls` or `selects Deployment.apps/shop/web`. */
  readonly #index = new Map<string, Outline[]>();

  constructor(outlines: readonly Outline[]) {
    this.#rights = new Rights(outlines);
    for (const outline of outlines) {
      const { kind, namespace, name, content } = outline;
      this.#references.set(outline, referencesOf(outline));
      addTo(this.#index, `named ${splitKind(kind).name}/${namespace}/${name}`, outline);
      for (const secret of secretsMadeBy(outline))
        addTo(this.#index, `named Secret/${namespace}/${secret}`, outline);
      const pod = podOf(outline);
      for (const label of pod ? ['', ...pairsOf(dig(pod, 'metadata', 'labels'))] : [])
        addTo(this.#index, `runs in ${namespace} ${label}`, outline);
      if (kind === CRD || kind === API_SERVICE)
        addTo(this.#index, `serves ${digText(content, 'spec', 'group')}`, outline);
      const account = digText(content, 'metadata', 'annotations', 'kubernetes.io/service-account.name');
      if (kind === 'Secret' && account)
        addTo(this.#index, `serves ServiceAccount/${namespace}/${account}`, outline);
      if (kind === 'PersistentVolumeClaim')
        addTo(this.#index, `claim ${namespace}/${name.replace(/-\d+$/, '')}`, outline);
    }
    for (const outline of outlines) this.#indexByWhatItServes(outline);
  }

  of(outline: Outline): Outline[] {
    const { kind, namespace, name, content } = outline;
    const named = (this.#references.get(outline) ?? []).flatMap((reference) => this.#resolve(reference));
    return [
      ...named,
      // A Service is no use to its caller with nothing behind it.
      ...named.flatMap((each) => this.#under(`behind ${addressOf(each)}`)),
      ...this.#under(`serves ${addressOf(outline)}`),
      ...this.#rights.bindingsOf(outline),
      ...this.#rights.aggregatedInto(outline),
      ...(kind === API_SERVICE ? this.#rights.opening(digText(content, 'spec', 'group') ?? '') : []),
      ...(kind === 'Service' ? this.#under(`named Endpoints/${namespace}/${name}`) : []),
      ...(podOf(outline) ? this.#ofWorkload(outline) : []),
    ];
  }

  #ofWorkload(workload: Outline): Outline[] {
    const { namespace, name, content } = workload;
    const selecting = this.#under(`selects ${addressOf(workload)}`);
    return [
      ...this.#resolve({ kind: 'ServiceAccount', namespace, name: accountOf(workload) ?? '' }),
      ...selecting,
      ...selecting.flatMap((each) => this.#under(`routes to ${addressOf(each)}`)),
      ...this.#rights.grantsOf(workload).flatMap((grant) => this.#usedThrough(grant, namespace)),
      ...digList(content, 'spec', 'volumeClaimTemplates').flatMap((claim) =>
        this.#under(`claim ${namespace}/${digText(claim, 'metadata', 'name')}-${name}`),
      ),
    ];
  }

  /** A role that spells out an API or an object shows that the workload uses it. */
  #usedThrough({ rule, namespace }: Grant, home: string): Outline[] {
    const apis = digList(rule, 'apiGroups')
      .flatMap((group) => this.#under(`serves ${group}`))
      .filter(
        ({ kind, content }) =>
          kind !== CRD || allows(rule, 'resources', digText(content, 'spec', 'names', 'plural') ?? ''),
      );
    const objects = ['ConfigMap', 'Secret']
      .filter((kind) => allows(rule, 'resources', `${kind.toLowerCase()}s`))
      .flatMap((kind) =>
        digList(rule, 'resourceNames').flatMap((name) =>
          this.#under(`named ${kind}/${namespace || home}/${name}`),
        ),
      );
    return [...apis, ...objects];
  }

  /** Some objects name the workload or the Service that needs them, and are not named by it. */
  #indexByWhatItServes(outline: Outline): void {
    const { kind, namespace, content } = outline;
    const selector = Object.hasOwn(POD_SELECTORS, kind) ? POD_SELECTORS[kind]?.(content.spec) : undefined;
    // Only the workloads that have the rarest of its labels need be tried.
    const [candidates = []] = (selector ? ['', ...pairsOf(dig(selector, 'matchLabels'))] : [])
      .map((label) => this.#under(`runs in ${namespace} ${label}`))
      .sort((a, b) => a.length - b.length);
    for (const workload of candidates) {
      if (!matchesSelector(selector as Selector, dig(podOf(workload), 'metadata', 'labels'))) continue;
      addTo(this.#index, `selects ${addressOf(workload)}`, outline);
      if (kind === 'Service') addTo(this.#index, `behind ${addressOf(outline)}`, workload);
    }
    const scaled = ['kind', 'name'].map((key) => digText(content, 'spec', 'scaleTargetRef', key));
    for (const workload of this.#under(`named ${scaled[0]}/${namespace}/${scaled[1]}`))
      addTo(this.#index, `serves ${addressOf(workload)}`, outline);
    const isRoute = /^(Ingress|\w*Route)$/.test(splitKind(kind).name);
    if (!isRoute && kind !== API_SERVICE && !isWebhookConfiguration(outline)) return;
    for (const service of (this.#references.get(outline) ?? []).filter((each) => each.kind === 'Service'))
      addTo(this.#index, `routes to ${addressOf(service)}`, outline);
  }

  #resolve({ kind, namespace, name }: Reference): Outline[] {
    return [...new Set([namespace, ''])].flatMap((scope) => this.#under(`named ${kind}/${scope}/${name}`));
  }

  #under(key: string): Outline[] {
    return this.#index.get(key) ?? [];
  }
}
