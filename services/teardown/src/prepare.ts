import {
  addressOf,
  crdNameOf,
  DEFAULT_PROTECTION,
  type DefaultNamespace,
  type Discovery,
  decodeRecord,
  digestOf,
  elapsedMs,
  formatFinding,
  type Instant,
  isCustomKind,
  type KindInfo,
  type Lookup,
  type Manifest,
  occupantOf,
  type Plan,
  Problem,
  type Protection,
  planTeardown,
  protectionOf,
  type RedactedField,
  type Row,
  requireOrder,
  resolveManifests,
  rowOf,
  type StoreReader,
  type Survey,
  WHOLE,
} from '@sexton/core';
import { lookAround, toOccupant } from './look-around.ts';
import type { ClusterPorts } from './ports.ts';
import { Probe, type Sighting } from './probe.ts';
import { lookUpUnserved } from './unserved.ts';

/** After this, the same command means what exists now, and not what an interrupted run had found. */
const RESUME_WITHIN_MS = 86_400_000;

export interface Request {
  readonly manifests: readonly Manifest[];
  readonly namespace: DefaultNamespace;
  readonly discovery: Discovery;
  /** What the flags add to the store's. */
  readonly protection: Protection;
}

/** A plan, and all that it was made from. Making it wrote nothing, to the cluster or the log. */
export interface Preparation {
  readonly survey: Survey;
  readonly plan: Plan;
  readonly inputDigest: string;
  readonly resumes: Pick<Row<'teardowns'>, 'position' | 'at' | 'by'> | null;
  readonly pause: Row<'pauses'> | null;
  /** The head of the log before the first read. */
  readonly basis: number;
  readonly listedAt: Instant;
  readonly sightings: ReadonlyMap<string, Sighting>;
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
  const { named, errors } = resolveManifests(request.manifests, discovery.kinds, request.namespace);
  if (errors.length > 0)
    throw new Problem(
      'input',
      ['The input is not valid, so nothing was deleted.', ...errors.slice(0, 50).map(formatFinding)].join(
        '\n',
      ),
    );
  requireOrder(named);
  const inputDigest = digestOf(
    named
      .map(({ key }) => key)
      .sort()
      .join('\n'),
  );
  const { knownKinds, redactedFields, recorded, ...past } = await recall(store);
  const { resumes, pins } = await unfinishedRun(store, inputDigest, clock.now());
  const protection: Protection = {
    protect: [...recorded.protect, ...request.protection.protect],
    unprotect: [...recorded.unprotect, ...request.protection.unprotect],
    home: recorded.home,
    skipLists: request.protection.skipLists,
  };

  const probe = new Probe(ports, discovery.kinds, redactedFields);
  const sightings = await probe.findAll(
    named.filter(({ kind }) => probe.infoOf(kind)),
    signal,
  );
  const unserved = new Map<string, Lookup>();
  for (const { kind, crd } of named.filter((each) => !probe.infoOf(each.kind))) {
    const once = knownKinds.find((info) => info.kind === kind && isCustomKind(kind));
    if (!unserved.has(kind))
      unserved.set(
        kind,
        await lookUpUnserved(
          cluster,
          probe,
          discovery,
          { kind, crd: crd ?? (once ? crdNameOf(once) : null) },
          signal,
        ),
      );
  }
  const wanted = named.map((each) => ({
    ...each,
    found: unserved.get(each.kind) ?? toLookup(sightings.get(addressOf(each))),
    pinned: pins?.get(each.key) ?? null,
  }));

  const roots = wanted.flatMap((each) => occupantOf(each) ?? []);
  const doomedGroups = roots.flatMap(({ kind, name }) =>
    kind.startsWith('APIService.') ? name.replace(/^[^.]*\./, '') : [],
  );
  const surroundings = await lookAround(
    ports,
    roots,
    { discovery, skipLists: protection.skipLists, doomedGroups },
    signal,
  );
  const survey = { wanted, surroundings, protection };
  const plan = planTeardown(survey);
  const listedAt = clock.now();
  for (const [address, sighting] of await probe.findAll(
    plan.steps.filter(({ source }) => source === null),
    signal,
  )) {
    if (sighting.type === 'failed')
      throw new Problem(
        'unavailable',
        `Nothing was deleted, as the extra ${address} cannot be read: ${sighting.message}`,
      );
    sightings.set(address, sighting);
  }
  return { survey, plan, inputDigest, resumes, listedAt, sightings, probe, ...past };
}

function toLookup(sighting: Sighting | undefined): Lookup {
  if (sighting?.type === 'present')
    return { type: 'present', occupant: toOccupant(sighting.observation.facts) };
  if (sighting?.type === 'absent')
    return { type: 'absent', reason: sighting.evidence === 'crd-removed' ? 'crd-gone' : 'not-found' };
  return {
    type: 'failed',
    reason: sighting?.reason ?? 'malformed',
    message: sighting?.message ?? 'It was not looked for.',
  };
}

interface Recalled extends Pick<Preparation, 'basis' | 'pause'> {
  readonly recorded: Protection;
  readonly redactedFields: readonly RedactedField[];
  readonly knownKinds: readonly KindInfo[];
}

async function recall(store: StoreReader | null): Promise<Recalled> {
  if (!store)
    return { basis: 0, pause: null, recorded: DEFAULT_PROTECTION, redactedFields: [], knownKinds: [] };
  return store.read((snapshot) =>
    snapshot.evaluate((view) => ({
      basis: snapshot.head.position,
      pause: rowOf(view, 'pauses', WHOLE) ?? null,
      recorded: protectionOf(view),
      redactedFields: rowOf(view, 'cluster', WHOLE)?.redactedFields ?? [],
      knownKinds: view.rows('kinds', WHOLE),
    })),
  );
}

/** A run that was interrupted or killed has pinned its uids, and the same command keeps to them. */
async function unfinishedRun(
  store: StoreReader | null,
  inputDigest: string,
  now: Instant,
): Promise<Pick<Preparation, 'resumes'> & { pins?: Map<string, string> }> {
  const query = { where: { inputDigest }, orderBy: 'position', descending: true, limit: 1 } as const;
  const [last] = (await store?.read((snapshot) => snapshot.select('teardowns', query))) ?? [];
  const isUnfinished =
    last &&
    (last.endedAs === null || last.endedAs === 'interrupted') &&
    elapsedMs(last.at, now) < RESUME_WITHIN_MS;
  const [stored] = (isUnfinished && (await store?.records({ positions: [last.position], limit: 1 }))) || [];
  const entry = stored && decodeRecord(stored).entry;
  if (!last || entry?.type !== 'teardown') return { resumes: null };
  const pins = new Map(
    entry.survey.wanted.map((each) => [each.key, each.pinned ?? occupantOf(each)?.uid ?? '']),
  );
  return { resumes: { position: last.position, at: last.at, by: last.by }, pins };
}
