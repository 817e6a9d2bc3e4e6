import { apiVersionOf, groupBy, isCustomKind, type KindInfo, splitKind } from '@sexton/model';
import type { PastCluster } from '@sexton/queries';

/** Clients refuse to start without a version, and the first release recorded none. */
const UNRECORDED_VERSION = { major: '1', minor: '0', gitVersion: 'v1.0.0+unrecorded' };

/** The document at a path of discovery, in the form that every client can read. Undefined for any other path. */
export function discoveryAt(path: string, { kinds, version }: PastCluster): object | undefined {
  if (path === 'version') return version ?? UNRECORDED_VERSION;
  if (path === 'api') return { kind: 'APIVersions', versions: ['v1'], serverAddressByClientCIDRs: [] };
  if (path === 'apis') return { kind: 'APIGroupList', apiVersion: 'v1', groups: groupsOf(kinds) };
  const group = groupsOf(kinds).find(({ name }) => path === `apis/${name}`);
  if (group) return { kind: 'APIGroup', apiVersion: 'v1', ...group };
  const served = kinds.filter(
    (info) => path === `${info.kind.includes('.') ? 'apis' : 'api'}/${apiVersionOf(info)}`,
  );
  const [first] = served;
  return (
    first && {
      kind: 'APIResourceList',
      apiVersion: 'v1',
      groupVersion: apiVersionOf(first),
      resources: served.map(toResource),
    }
  );
}

/** Kubernetes' own groups come first, so that a custom kind never takes one of their short names. */
function groupsOf(
  kinds: readonly KindInfo[],
): { name: string; versions: object[]; preferredVersion: object | undefined }[] {
  const inOrder = kinds.toSorted((a, b) => Number(isCustomKind(a.kind)) - Number(isCustomKind(b.kind)));
  return [...groupBy(inOrder, ({ kind }) => splitKind(kind).group)].flatMap(([name, members]) => {
    const names = [...new Set(members.map(({ version }) => version))].sort((a, b) => rankOf(b) - rankOf(a));
    const versions = names.map((version) => ({ groupVersion: `${name}/${version}`, version }));
    return name === '' ? [] : { name, versions, preferredVersion: versions[0] };
  });
}

/** A stable version is preferred to a beta, and that to an alpha. Then the higher number is. */
function rankOf(version: string): number {
  const [, major = 0, stage, minor = 0] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(version) ?? [];
  return (stage === 'alpha' ? 0 : stage === 'beta' ? 1e6 : 2e6) + 1000 * Number(major) + Number(minor);
}

function toResource({ kind, plural, namespaced, verbs, shortNames, categories }: KindInfo): object {
  const { name } = splitKind(kind);
  return {
    name: plural,
    singularName: name.toLowerCase(),
    kind: name,
    namespaced,
    verbs,
    ...(shortNames.length > 0 && { shortNames }),
    ...(categories.length > 0 && { categories }),
  };
}
