import { gunzipSync } from 'node:zlib';
import { MAX_INPUT_BYTES, type Manifest, readManifests, refuseInput } from '@sexton/controllers';
import { type ClusterPorts, type Discovery, listWhole, ObjectFinder } from '@sexton/engine';
import {
  describeObject,
  dig,
  digList,
  digText,
  HELM_RECORDS,
  type HelmRevision,
  helmRevision,
  isJsonObject,
  type JsonObject,
  matchesSelector,
  type ObjectName,
  Problem,
  type TextFile,
} from '@sexton/model';

const CLAIM = 'PersistentVolumeClaim';

export interface ReleaseName {
  readonly namespace: string;
  readonly name: string;
}

export interface Release {
  /** What Helm installed, what `helm uninstall` would leave of the release, and Helm's records of it. */
  readonly manifests: readonly Manifest[];
  /** The hooks that `helm uninstall` would run. */
  readonly deleteHooks: readonly string[];
}

type RevisionRecord = ObjectName & { readonly revision: number; readonly status: string | undefined };

/** Reads a release from Helm's own records in the cluster. Null if there are none. */
export async function readRelease(
  ports: ClusterPorts,
  { kinds }: Discovery,
  release: ReleaseName,
  signal: AbortSignal,
): Promise<Release | null> {
  const reader = new Reader(ports, new ObjectFinder(ports, kinds), signal);
  const records = await recordsOf(reader, release);
  const [latest] = records;
  if (!latest) return null;
  // After an upgrade that failed, what the last good revision made is there too.
  const lastGood = records.findIndex(({ status }) => status === 'deployed');
  const revisions: HelmRevision[] = [];
  for (const record of records.slice(0, Math.max(lastGood, 0) + 1))
    revisions.push(decode(record, await reader.get(record)));

  // After `helm uninstall --keep-history`, whatever has the name of one of its objects is someone else's.
  const isInstalled = latest.status !== 'uninstalled';
  const installed = manifestsIn(
    isInstalled ? revisions.map(({ manifest }) => ({ file: 'the release', text: manifest ?? '' })) : [],
  );
  const claims = new Map<Manifest, Manifest[]>();
  for (const each of installed)
    if (each.kind === 'StatefulSet.apps') claims.set(each, await claimsOf(reader, each, release.namespace));
  const hooks = revisions.flatMap((revision) => revision.hooks ?? []);
  const crdFiles = revisions
    .flatMap(({ chart }) => chart?.files ?? [])
    .filter(({ name }) => HELM_RECORDS.crdFile.test(name));
  const leftovers = [
    // A hook whose name is generated cannot be found again.
    ...readManifests(hooks.map(({ manifest }) => ({ file: 'a hook', text: manifest }))).manifests,
    ...manifestsIn(
      crdFiles.map(({ name, data }) => ({ file: name, text: Buffer.from(data ?? '', 'base64').toString() })),
    ),
    ...[...claims.values()].flat(),
  ];
  return {
    manifests: [
      // A StatefulSet that stays keeps its claims.
      ...installed.map((each) => ({ ...each, dependsOn: [...each.dependsOn, ...(claims.get(each) ?? [])] })),
      ...leftovers.map((each) => ({ ...each, role: 'leftover' as const })),
      // The latest goes last, so that a run that is interrupted can read it again.
      ...records.map((each) => ({
        ...toManifest(each, "Helm's record"),
        role: 'record' as const,
        dependsOn: each === latest ? [] : [latest],
      })),
    ],
    deleteHooks: ((isInstalled && revisions[0]?.hooks) || [])
      .filter(({ events }) => HELM_RECORDS.deleteEvents.some((event) => events?.includes(event)))
      .map(({ kind, name }) => `${kind} ${name}`),
  };
}

/** The latest first. Helm keeps them in Secrets, unless it is told to use ConfigMaps. */
async function recordsOf(
  reader: Reader,
  { namespace, name: release }: ReleaseName,
): Promise<RevisionRecord[]> {
  for (const kind of HELM_RECORDS.kinds) {
    const records = (await reader.metadataOf(kind, namespace)).flatMap((metadata) => {
      const name = digText(metadata, 'name') ?? '';
      const revision =
        digText(metadata, 'labels', 'owner') === 'helm' ? HELM_RECORDS.revisionIn(release, name) : undefined;
      return revision === undefined
        ? []
        : { kind, namespace, name, revision, status: digText(metadata, 'labels', 'status') };
    });
    if (records.length > 0) return records.sort((a, b) => b.revision - a.revision);
  }
  return [];
}

/** The record holds the release's values, so no error may quote it. */
function decode(name: ObjectName, record: JsonObject | undefined): HelmRevision {
  try {
    const stored = digText(record, 'data', 'release') ?? '';
    const packed = Buffer.from(
      name.kind === 'Secret' ? Buffer.from(stored, 'base64').toString() : stored,
      'base64',
    );
    return helmRevision.parse(
      JSON.parse(gunzipSync(packed, { maxOutputLength: MAX_INPUT_BYTES }).toString()),
    );
  } catch {
    throw new Problem(
      'input',
      `${describeObject(name)} cannot be read as a record of Helm's. Give the manifests with -f.`,
    );
  }
}

/** A StatefulSet's claims are named for its templates, and have its selector's labels. One that has an owner goes with that. */
async function claimsOf(
  reader: Reader,
  { kind, name, namespace: given }: Manifest,
  home: string,
): Promise<Manifest[]> {
  const claims: Manifest[] = [];
  const namespace = given || home;
  const set = await reader.get({ kind, namespace, name });
  const prefixes = digList(set, 'spec', 'volumeClaimTemplates').map(
    (each) => `${digText(each, 'metadata', 'name')}-${name}-`,
  );
  const matchLabels = Object(dig(set, 'spec', 'selector', 'matchLabels'));
  for (const metadata of prefixes.length > 0 ? await reader.metadataOf(CLAIM, namespace) : []) {
    const claim = digText(metadata, 'name') ?? '';
    const isNamed = prefixes.includes(claim.replace(/\d+$/, '')) && /\d$/.test(claim);
    if (
      isNamed &&
      matchesSelector({ matchLabels }, metadata.labels) &&
      digList(metadata, 'ownerReferences').length === 0
    )
      claims.push(toManifest({ kind: CLAIM, namespace, name: claim }, `StatefulSet ${name}`));
  }
  return claims;
}

function manifestsIn(files: readonly TextFile[]): Manifest[] {
  const { manifests, errors } = readManifests(files);
  refuseInput(errors);
  return manifests;
}

function toManifest({ kind, namespace, name }: ObjectName, source: string): Manifest {
  return {
    kind,
    namespace,
    name,
    source,
    dependsOn: [],
    defines: null,
    installations: [],
    isFromChart: false,
    handsOffMark: null,
  };
}

/** Reads with the caller's rights. What cannot be read stops the teardown, as unknown is not absent. */
class Reader {
  readonly #ports: ClusterPorts;
  readonly #finder: ObjectFinder;
  readonly #signal: AbortSignal;

  constructor(ports: ClusterPorts, finder: ObjectFinder, signal: AbortSignal) {
    this.#ports = ports;
    this.#finder = finder;
    this.#signal = signal;
  }

  async get(name: ObjectName): Promise<JsonObject | undefined> {
    const found = await this.#finder.find(name, this.#signal);
    if (found.type === 'failed') throw unreadable(name, found.message);
    return found.type === 'found' ? found.object : undefined;
  }

  async metadataOf(kind: string, namespace: string): Promise<JsonObject[]> {
    const [info, found] = [this.#finder.infoOf(kind), [] as JsonObject[]];
    const take = ({ metadata }: JsonObject): undefined =>
      void (isJsonObject(metadata) && found.push(metadata));
    const failure =
      info &&
      (await listWhole(this.#ports.cluster, info, { namespace, metadataOnly: true }, take, this.#signal));
    if (failure) throw unreadable({ kind, namespace, name: '' }, failure.message);
    return found;
  }
}

function unreadable(name: ObjectName, message: string): Problem {
  return new Problem(
    'unavailable',
    `Nothing was deleted, as ${describeObject(name)} cannot be read: ${message}`,
  );
}
