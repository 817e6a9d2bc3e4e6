import { isRemovedKind, kindMeantBy } from '@sexton/controllers';
import { type Cluster, type Discovery, listWhole } from '@sexton/engine';
import {
  CRD,
  closest,
  digText,
  isCustomKind,
  type JsonObject,
  type Kind,
  kindDefinedIn,
  type Lookup,
  type Named,
  splitKind,
} from '@sexton/model';
import type { Probe } from './probe.ts';

/**
 * What to make of objects whose kind discovery does not show. They are absent only if Kubernetes has
 * dropped the kind, or the cluster says that no CRD defines it. A CRD that serves no version still has its objects.
 */
export async function lookUpUnserved(
  cluster: Cluster,
  probe: Probe,
  discovery: Discovery,
  { kind, crd }: Pick<Named, 'kind' | 'crd'>,
  signal: AbortSignal,
): Promise<Lookup> {
  const { group } = splitKind(kind);
  const failed = (reason: string, message: string): Lookup => ({ type: 'failed', reason, message });
  const unconfirmed = (cause: string): Lookup =>
    failed(
      'unknown-kind',
      `The API server does not serve ${kind}, and Sexton cannot confirm that its CRD is gone: ${cause}`,
    );
  const notServed = (name: string): Lookup =>
    failed(
      'not-served',
      `The CRD ${name} exists and serves no version, so its objects cannot be seen. Serve one.`,
    );

  const undiscovered = discovery.failures.find((failure) => failure.group === group);
  if (undiscovered)
    return failed('discovery-failed', `The kinds of ${group} cannot be discovered. ${undiscovered.message}`);
  if (isRemovedKind(kind)) return { type: 'absent', reason: 'kind-removed' };
  const siblings = discovery.kinds.map((info) => info.kind).filter((each) => splitKind(each).group === group);
  const lookalike = kindMeantBy(kind, discovery.kinds);
  const guess = lookalike ?? closest(kind, siblings);
  const unknown = failed(
    'unknown-kind',
    `The API server does not serve ${kind}.${guess ? ` Did you mean ${guess}?` : ''}`,
  );
  if (!isCustomKind(kind)) return unknown;

  if (crd !== null) {
    const probed = await probe.find({ kind: CRD, namespace: '', name: crd }, signal);
    if (probed.type === 'absent') return { type: 'absent', reason: 'crd-gone' };
    return probed.type === 'present' ? notServed(crd) : unconfirmed(probed.message);
  }
  // Nothing says that the kind ever existed. Beside one that is spelled much like it, it is taken for a typo.
  const definition = await definitionAmongAll(cluster, probe, kind, signal);
  if (typeof definition === 'string') return notServed(definition);
  if (definition) return unconfirmed(definition.message);
  return lookalike ? unknown : { type: 'absent', reason: 'crd-gone' };
}

async function definitionAmongAll(
  cluster: Cluster,
  probe: Probe,
  kind: Kind,
  signal: AbortSignal,
): Promise<string | { message: string } | null> {
  const info = probe.infoOf(CRD);
  if (!info) return { message: 'It does not serve CRDs either.' };
  let definition: string | undefined;
  const take = (crd: JsonObject): undefined => {
    if (kindDefinedIn(crd).toLowerCase() === kind.toLowerCase())
      definition = digText(crd, 'metadata', 'name');
  };
  const failure = await listWhole(cluster, info, { namespace: '' }, take, signal);
  return definition ?? failure;
}
