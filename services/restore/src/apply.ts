import { obstacleToRestore, relinkOwners } from '@sexton/controllers';
import { type Clock, type Cluster, type RateLimiter, recordable, type Store } from '@sexton/engine';
import {
  canonicalJson,
  crdNameOf,
  dig,
  digText,
  isJsonObject,
  type Json,
  type JsonObject,
  joinKind,
  type KindInfo,
  type Person,
  SEND_WITHIN_MS,
} from '@sexton/model';
import type { RestoreItem } from '@sexton/queries';

/** A CRD that has just been created takes a moment to be served. */
const UNSERVED = { tries: 15, pauseMs: 1000 };

export interface RestorePorts {
  readonly store: Store;
  readonly cluster: Cluster;
  readonly rateLimiter: RateLimiter;
  readonly clock: Clock;
}

export interface RestoreOutcome {
  /** `restored` is an earlier run's work. What `exists` under the name is another object. */
  readonly outcome: 'created' | 'restored' | 'exists' | 'failed' | 'left-out';
  readonly createdUid: string | null;
  readonly message: string | null;
}

const TAKEN: RestoreOutcome = {
  outcome: 'exists',
  createdUid: null,
  message: 'Its name is taken, and nothing is overwritten.',
};

function failed(message: string): RestoreOutcome {
  return { outcome: 'failed', createdUid: null, message };
}

/** Creates the objects in order, each under its owners' new uids. A name that is taken is left as it is. */
export async function applyRestoration(
  ports: RestorePorts,
  items: readonly RestoreItem[],
  by: Person,
  signal: AbortSignal,
): Promise<(RestoreItem & RestoreOutcome)[]> {
  const kinds = await ports.store.read((snapshot) => snapshot.select('kinds'));
  const results = new Map<string, RestoreItem & RestoreOutcome>();
  const outcomeOf = async (item: RestoreItem): Promise<RestoreOutcome> => {
    const known = kinds.find(({ kind }) => kind === joinKind(item.kind, item.group));
    if (item.state === 'remade') return { outcome: 'left-out', createdUid: null, message: null };
    if (!item.manifest || !known) return failed('The log has no body for it.');
    if (!(await ports.rateLimiter.turn(signal))) return failed('The command was interrupted.');
    const info = { ...known, version: String(item.manifest.apiVersion).replace(/.*\//, '') };
    const occupied = await occupantOf(ports, info, item, signal);
    if (occupied) return occupied;
    if (item.state === 'incomplete')
      return failed(
        'It lacks secret values. Fill them in to what "sexton restore" prints for it, and create that.',
      );
    const lostOwner = item.droppedOwners.find(({ uid }) => results.get(String(uid))?.outcome === 'failed');
    if (lostOwner) return failed(`Its owner, ${lostOwner.kind} ${lostOwner.name}, was not restored.`);
    const isJustDefined = [...results.values()].some(
      ({ name, outcome }) => outcome === 'created' && name === crdNameOf(info),
    );
    return create(
      ports,
      info,
      { ...item, manifest: item.manifest as JsonObject },
      { by, tries: isJustDefined ? UNSERVED.tries : 1 },
      signal,
    );
  };
  for (const given of items) {
    const item = {
      ...given,
      manifest: given.manifest && relinked(given, (uid) => results.get(uid)?.createdUid ?? undefined),
    };
    const usurped = item.manifest
      ? item.droppedOwners.filter(({ uid }) => results.get(String(uid))?.outcome === 'exists')
      : [];
    const warnings = usurped.map(({ kind, name }) => ({
      code: 'owner-gone',
      message: `It no longer names ${kind} ${name} as an owner, as another object has that name now.`,
    }));
    results.set(item.uid, { ...item, warnings: [...item.warnings, ...warnings], ...(await outcomeOf(item)) });
  }
  return [...results.values()];
}

/** Null if the name is free, as far as the caller may see. The create itself is what makes sure. */
async function occupantOf(
  { store, cluster }: RestorePorts,
  info: KindInfo,
  item: RestoreItem,
  signal: AbortSignal,
): Promise<RestoreOutcome | null> {
  const found = await cluster.get(info, { ...item, kind: info.kind }, signal);
  if (found.type !== 'found') return null;
  const createdUid = digText(found.object, 'metadata', 'uid') ?? '';
  const earlier = await store.records({
    subject: item.uid,
    type: 'restore-outcome',
    descending: true,
    limit: 100,
  });
  const isOurs =
    earlier.some((record) => digText(record.data as Json, 'createdUid') === createdUid) &&
    !dig(found.object, 'metadata', 'deletionTimestamp');
  return isOurs ? { outcome: 'restored', createdUid, message: null } : TAKEN;
}

function relinked(
  { manifest, droppedOwners }: RestoreItem,
  successorOf: (uid: string) => string | undefined,
): JsonObject {
  const copy = structuredClone(manifest) as JsonObject;
  if (!isJsonObject(copy.metadata)) return copy;
  const dropped = new Set(droppedOwners.map(({ uid }) => uid));
  copy.metadata.ownerReferences = [
    ...[copy.metadata.ownerReferences ?? []].flat(),
    ...(droppedOwners as JsonObject[]),
  ];
  relinkOwners(copy, (uid) => (dropped.has(uid) ? successorOf(uid) : uid));
  return copy;
}

async function create(
  { store, cluster, clock }: RestorePorts,
  info: KindInfo,
  item: RestoreItem & { manifest: JsonObject },
  { by, tries }: { by: Person; tries: number },
  signal: AbortSignal,
): Promise<RestoreOutcome> {
  const { uid, namespace, name, source, manifest } = item;
  const target = { kind: info.kind, namespace, name };
  for (let tried = 1; ; tried += 1) {
    const attempt = await store.append(
      (log) =>
        obstacleToRestore(log.view, uid) ??
        log.add({ type: 'restore-attempt', by, uid, ...target, source }, canonicalJson(manifest)),
    );
    if (typeof attempt === 'string') return failed(attempt);
    const answer = await cluster.create(info, target, manifest, SEND_WITHIN_MS);
    const createdUid = answer.type === 'done' ? (digText(answer.object, 'metadata', 'uid') ?? null) : null;
    await store.append((log) =>
      log.add({
        type: 'restore-outcome',
        attempt,
        uid,
        result: answer.type,
        createdUid,
        failure: answer.type === 'failed' ? recordable(log.view, uid, answer) : null,
      }),
    );
    if (createdUid) return { outcome: 'created', createdUid, message: null };
    if (answer.type !== 'failed') return TAKEN;
    if (answer.reason !== 'not-served' || tried === tries || signal.aborted) return failed(answer.message);
    await clock.sleep(UNSERVED.pauseMs, signal);
  }
}
