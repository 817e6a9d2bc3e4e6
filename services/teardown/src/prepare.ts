import {
  type DefaultNamespace,
  FinalizerControllers,
  liveObjectsOf,
  type Manifest,
  needsAmong,
  type Outline,
  outlineOf,
  ownInstallations,
  placesInOrder,
  planTeardown,
  resolveManifests,
} from '@sexton/controllers';
import type { ClusterPorts, Discovery, StoreReader } from '@sexton/engine';
import {
  addressOf,
  crdNameOf,
  DEFAULT_PROTECTION,
  digestOf,
  type Instant,
  installationsOf,
  isCustomKind,
  type KindInfo,
  type Lookup,
  type Plan,
  type PlanInput,
  Problem,
  type Protection,
  type RedactedField,
  splitInstallation,
  withKindsMeant,
} from '@sexton/model';
import { sealer } from '@sexton/sealing';
import { protectionOf, type Row, rowOf, WHOLE } from '@sexton/state';
import { type EarlierRun, earlierRun, pinsOf } from './earlier-run.ts';
import { findFinalizations } from './finalizations.ts';
import { listAffected, toLiveObject } from './list-affected.ts';
import { contentOf, Probe, type ProbeResult } from './probe.ts';
import { lookUpUnserved } from './unserved.ts';

export interface Request {
  readonly manifests: readonly Manifest[];
  readonly namespace: DefaultNamespace;
  readonly discovery: Discovery;
  /** What the flags add to the store's. */
  readonly protection: Protection;
  /** Installations that count as the input's, beside those that Sexton can tell. */
  readonly installations?: readonly string[];
  readonly mayStrand?: boolean;
  /** Public keys to seal secret values to, beside the store's. */
  readonly sealTo?: readonly string[];
  /** The input of a plan that someone has already been shown. The new plan keeps to its uids. */
  readonly shown?: PlanInput;
}

/** A plan, and all that it was made from. Making it wrote nothing, to the cluster or the log. */
export interface Preparation {
  readonly planInput: PlanInput;
  readonly plan: Plan;
  readonly inputDigest: string;
  readonly resumes: EarlierRun['resumes'];
  readonly pause: Row<'pauses'> | null;
  /** The head of the log before the first read. */
  readonly basis: number;
  readonly listedAt: Instant;
  readonly probeResults: ReadonlyMap<string, ProbeResult>;
  readonly probe: Probe;
}

export async function prepare(
  ports: ClusterPorts,
  store: StoreReader | null,
  request: Request,
  signal: AbortSignal,
): Promise<Preparation> {
  const { cluster, clock } = ports;
  const { discovery } = request;
  const named = resolveManifests(request.manifests, discovery.kinds, request.namespace);
  placesInOrder(named);
  // A run that carries on another finds fewer of a release's records and leftovers, and is still of the same input.
  const keys = named.flatMap(({ key, role }) => (role ? [] : key)).sort();
  const inputDigest = digestOf(keys.join('\n'));
  const { knownKinds, redactedFields, sealTo, recorded, ...past } = await readStoredSettings(store);
  const { resumes, awaited, ...earlier } = await earlierRun(store, inputDigest, clock.now());
  const pins = request.shown ? pinsOf(request.shown) : earlier.pins;
  const protection: Protection = {
    protect: [...withKindsMeant(recorded.protect, discovery.kinds), ...request.protection.protect],
    unprotect: [...withKindsMeant(recorded.unprotect, discovery.kinds), ...request.protection.unprotect],
    home: recorded.home,
    skipLists: request.protection.skipLists,
  };

  const recipients = [...new Set([...sealTo, ...(request.sealTo ?? [])])];
  const probe = new Probe(
    ports,
    discovery.kinds,
    withKindsMeant(redactedFields, discovery.kinds),
    sealer(recipients),
  );
  const seen = new Map<string, Outline>();
  const probeResults = await probe.findAll(
    named.filter(({ kind }) => probe.infoOf(kind)),
    signal,
    (kind, object) => {
      const outline = outlineOf(kind, object);
      seen.set(addressOf(outline), outline);
    },
  );
  const outlines = named.flatMap((each) => seen.get(addressOf(each)) ?? []);
  const unserved = new Map<string, Lookup>();
  for (const { kind, crd } of named.filter((each) => !probe.infoOf(each.kind))) {
    if (unserved.has(kind)) continue;
    const recordedKind = knownKinds.find((info) => info.kind === kind && isCustomKind(kind));
    const sought = { kind, crd: crd ?? (recordedKind ? crdNameOf(recordedKind) : null) };
    unserved.set(kind, await lookUpUnserved(cluster, probe, discovery, sought, signal));
  }
  const found = named.map(({ installations, isFromChart, handsOffMark, ...each }) => ({
    ...each,
    // These are read from the body as it is recorded, with which later versions are compared.
    belongsTo: installationsOf(contentOf(probeResults.get(addressOf(each)))),
    found: unserved.get(each.kind) ?? toLookup(probeResults.get(addressOf(each)), handsOffMark),
    pinned: pins?.get(each.key) ?? null,
    awaited: awaited.get(addressOf(each))?.filter(({ kind }) => probe.infoOf(kind)) ?? [],
  }));

  const roots = liveObjectsOf(found);
  const departingGroups = roots.flatMap(({ kind, name }) =>
    kind.startsWith('APIService.') ? name.replace(/^[^.]*\./, '') : [],
  );
  const { skipLists } = protection;
  const affected = await listAffected(ports, roots, { discovery, skipLists, departingGroups }, signal);
  const controllers = new FinalizerControllers(outlines);
  const search = { controllers, kinds: discovery.kinds, skipLists, known: roots };
  const finalizations = await findFinalizations(ports, search, signal);
  const finalizing = new Set(finalizations.flatMap((each) => each.controllers));
  const needs = needsAmong(outlines);
  const wanted = found.map((each) => {
    const address = addressOf(each);
    const untraced = finalizing.has(address) ? controllers.untracedRightsOf(address) : [];
    return { ...each, needs: [...new Set([...(needs.get(address) ?? []), ...untraced])] };
  });
  const members = named.map(({ namespace, installations: stated, isFromChart }, index) => ({
    namespace,
    stated,
    isFromChart,
    belongsTo: found[index]?.belongsTo ?? [],
  }));
  // Helm's record says which release this is, however many of its objects another has taken over.
  const isRelease = named.some(({ role }) => role === 'record');
  const inferred = [...ownInstallations(members, request.namespace), ...earlier.installations].filter(
    (each) => !isRelease || splitInstallation(each).tool !== 'helm',
  );
  const installations = [...new Set([...inferred, ...(request.installations ?? [])])];
  const { mayStrand = false } = request;
  const planInput = { wanted, surroundings: affected, protection, installations, finalizations, mayStrand };
  const plan = planTeardown(planInput);
  const listedAt = clock.now();
  const extras = plan.steps.filter(({ source }) => source === null);
  for (const [address, probed] of await probe.findAll(extras, signal)) {
    if (probed.type === 'failed')
      throw new Problem(
        'unavailable',
        `Nothing was deleted, as the extra ${address} cannot be read: ${probed.message}`,
      );
    probeResults.set(address, probed);
  }
  return { planInput, plan, inputDigest, resumes, listedAt, probeResults, probe, ...past };
}

function toLookup(probed: ProbeResult | undefined, handsOffMark: string | null): Lookup {
  if (probed?.type === 'present') {
    const live = toLiveObject(probed.observation.facts);
    const keptBy = live.keptBy ?? (handsOffMark && `${handsOffMark} in the input`);
    return { type: 'present', occupant: { ...live, keptBy } };
  }
  if (probed?.type === 'absent')
    return { type: 'absent', reason: probed.evidence === 'crd-removed' ? 'crd-gone' : 'not-found' };
  const { reason = 'malformed', message = 'It was not looked for.' } = probed ?? {};
  return { type: 'failed', reason, message };
}

interface StoredSettings extends Pick<Preparation, 'basis' | 'pause'> {
  readonly recorded: Protection;
  readonly redactedFields: readonly RedactedField[];
  readonly sealTo: readonly string[];
  readonly knownKinds: readonly KindInfo[];
}

async function readStoredSettings(store: StoreReader | null): Promise<StoredSettings> {
  if (!store)
    return {
      basis: 0,
      pause: null,
      recorded: DEFAULT_PROTECTION,
      redactedFields: [],
      sealTo: [],
      knownKinds: [],
    };
  return store.read((snapshot) =>
    snapshot.evaluate((view) => ({
      basis: snapshot.head.position,
      pause: rowOf(view, 'pauses', WHOLE) ?? null,
      recorded: protectionOf(view),
      redactedFields: rowOf(view, 'cluster', WHOLE)?.redactedFields ?? [],
      sealTo: rowOf(view, 'cluster', WHOLE)?.sealTo ?? [],
      knownKinds: view.rows('kinds', WHOLE),
    })),
  );
}
