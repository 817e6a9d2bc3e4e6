import { MAX_MANIFESTS, type Manifest, readManifests, refuseInput } from '@sexton/controllers';
import type { ClusterPorts, Discovery, StoreReader } from '@sexton/engine';
import { Problem } from '@sexton/model';
import { type ReleaseName, readRelease } from '@sexton/teardown';
import type { TeardownFlags } from '../flags.ts';
import { counted } from '../text/output.ts';
import { readManifestPaths } from './read-paths.ts';

/** What a teardown is to remove. */
export interface TeardownInput {
  readonly manifests: readonly Manifest[];
  /** What the log says that it came from. */
  readonly sources: string[];
  /** The installations that it is known to stand for. */
  readonly installations: readonly string[];
}

export function requireOneInput({
  filename,
  release,
  keepExtras,
  deleteExtras,
  skipHooks,
}: TeardownFlags): void {
  if ((filename === undefined) === (release === undefined))
    throw new Problem('input', 'Give either -f or --release.');
  if (release === undefined && (keepExtras || skipHooks))
    throw new Problem('input', '--keep-extras and --skip-hooks go only with --release.');
  if (keepExtras && deleteExtras)
    throw new Problem('input', 'Give --keep-extras or --delete-extras, not both.');
}

export async function readFileInput(filename: readonly string[], recursive = false): Promise<TeardownInput> {
  const files = await readManifestPaths(filename, recursive);
  const { manifests, errors } = readManifests(files);
  refuseInput(errors);
  // It is what a failed `helm template` leaves in the pipe.
  if (manifests.length === 0)
    throw new Problem(
      'input',
      `The input holds no object.${recursive || files.length > 0 ? '' : ' To read the folders in a folder, add -R.'}`,
    );
  return {
    manifests: withinLimit(manifests),
    sources: filename.map((path) => (path === '-' ? '<stdin>' : path)),
    installations: [],
  };
}

export async function readReleaseInput(
  { skipHooks, keepExtras }: TeardownFlags,
  name: ReleaseName,
  reach: { readonly ports: ClusterPorts; readonly discovery: Discovery; readonly store: StoreReader | null },
  signal: AbortSignal,
): Promise<TeardownInput> {
  const installation = `helm:${name.namespace}/${name.name}`;
  const input = { sources: [installation], installations: [installation] };
  const release = await readRelease(reach.ports, reach.discovery, name, signal);
  if (!release) {
    // Only the log can tell a second run from a name that is misspelt.
    const earlier = (await reach.store?.read((snapshot) => snapshot.select('teardowns'))) ?? [];
    if (earlier.some(({ sources }) => sources.includes(installation))) return { ...input, manifests: [] };
    throw new Problem(
      'not-found',
      `There is no Helm release "${name.name}" in ${name.namespace}. "helm list -A --all" shows them.`,
    );
  }
  if (release.deleteHooks.length > 0 && !skipHooks)
    throw new Problem(
      'refused',
      `Nothing was deleted. The chart has delete hooks, which Sexton does not run: ${release.deleteHooks.join(', ')}. Use "helm uninstall", or add --skip-hooks to go on without them.`,
    );
  return {
    ...input,
    manifests: withinLimit(release.manifests.filter(({ role }) => !keepExtras || role !== 'leftover')),
  };
}

function withinLimit(manifests: readonly Manifest[]): readonly Manifest[] {
  if (manifests.length <= MAX_MANIFESTS) return manifests;
  throw new Problem(
    'input',
    `The input holds ${counted(manifests.length, 'object')}, and the limit is ${MAX_MANIFESTS}. Split it.`,
  );
}
