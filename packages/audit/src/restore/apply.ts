import {
  type Clock,
  type Cluster,
  canonicalJson,
  dig,
  digText,
  isJsonObject,
  type JsonObject,
  joinKind,
  type KindInfo,
  type Pacer,
  type Person,
  recordable,
  relinkOwners,
  rowOf,
  SEND_WITHIN_MS,
  type Store,
  type View,
  WHOLE,
  type WriteReply,
} from '@sexton/core';
import type { RestoreItem } from './report.ts';

/** A CRD that has just been created takes a moment to be served. */
const UNSERVED = { tries: 15, pauseMs: 1000 };

export interface RestorePorts {
  readonly store: Store;
  readonly cluster: Cluster;
  readonly pacer: Pacer;
  readonly clock: Clock;
}

export interface RestoreOutcome {
  /** `created`, `exists`, `failed`, or `left-out`. */
  readonly outcome: string;
  readonly createdUid: string | null;
  readonly message: string | null;
}

/** Null if an attempt may be made. Replay asks the same. */
export function obstacleToRestore(view: View, uid: string): string | null {
  const [pause, object] = [rowOf(view, 'pauses', WHOLE), rowOf(view, 'objects', uid)];
  if (pause)
    return `${pause.by.username} paused all writes at ${pause.at}. Run "sexton resume", or pipe the manifest to "kubectl create -f -".`;
  return object?.goneAt || object?.terminating ? null : 'The log does not show it as deleted.';
}

/** Creates the objects in order, each under its owners' new uids. A name that is taken is left as it is. */
export async function applyRestoration(
  ports: RestorePorts,
  items: readonly RestoreItem[],
  by: Person,
  signal: AbortSignal,
): Promise<(RestoreItem & RestoreOutcome)[]> {
  const kinds = await ports.store.read((snapshot) => snapshot.select('kinds'));
  const successors = new Map<string, string>();
  const failed = new Set<string>();
  const results: (RestoreItem & RestoreOutcome)[] = [];
  for (const item of items) {
    const info = kinds.find(({ kind }) => kind === joinKind(item.kind, item.group));
    const lostOwner = item.droppedOwners.find(({ uid }) => failed.has(String(uid)));
    const refusal =
      (item.state === 'incomplete' &&
        'It lacks secret values. Fill them in to what "sexton restore" prints, and create that.') ||
      (lostOwner && `Its owner, ${lostOwner.kind} ${lostOwner.name}, was not restored.`) ||
      (!(await ports.pacer.turn(signal)) && 'The command was interrupted.');
    const manifest = item.manifest && relinked(item, successors);
    const result: RestoreOutcome =
      !manifest || !info
        ? {
            outcome: item.state === 'remade' ? 'left-out' : 'failed',
            createdUid: null,
            message: item.warnings[0]?.message ?? null,
          }
        : refusal
          ? { outcome: 'failed', createdUid: null, message: refusal }
          : await create(
              ports,
              { ...info, version: String(manifest.apiVersion).replace(/.*\//, '') },
              { ...item, manifest },
              by,
              signal,
            );
    // What is there under the name may be from an earlier run of this command, and is what its dependents mean.
    const found =
      info && result.outcome === 'exists'
        ? await ports.cluster.get(info, { ...item, kind: info.kind }, signal)
        : null;
    const successor =
      result.createdUid ??
      (found?.type === 'found' && !dig(found.object, 'metadata', 'deletionTimestamp')
        ? digText(found.object, 'metadata', 'uid')
        : undefined);
    if (successor) successors.set(item.uid, successor);
    else if (result.outcome !== 'left-out') failed.add(item.uid);
    results.push({ ...item, manifest, ...result });
  }
  return results;
}

function relinked(
  { manifest, droppedOwners }: RestoreItem,
  successors: ReadonlyMap<string, string>,
): JsonObject {
  const copy = structuredClone(manifest) as JsonObject;
  if (!isJsonObject(copy.metadata)) return copy;
  const dropped = new Set(droppedOwners.map(({ uid }) => uid));
  copy.metadata.ownerReferences = [
    ...[copy.metadata.ownerReferences ?? []].flat(),
    ...(droppedOwners as JsonObject[]),
  ];
  relinkOwners(copy, (uid) => (dropped.has(uid) ? successors.get(uid) : uid));
  return copy;
}

async function create(
  { store, cluster, clock }: RestorePorts,
  info: KindInfo,
  item: RestoreItem & { manifest: JsonObject },
  by: Person,
  signal: AbortSignal,
): Promise<RestoreOutcome> {
  const { uid, namespace, name, source, manifest } = item;
  const target = { kind: info.kind, namespace, name };
  let reply: WriteReply;
  for (let tries = 1; ; tries += 1) {
    const attempt = await store.append(
      (log) =>
        obstacleToRestore(log.view, uid) ??
        log.add({ type: 'restore-attempt', by, uid, ...target, source }, canonicalJson(manifest)),
    );
    if (typeof attempt === 'string') return { outcome: 'failed', createdUid: null, message: attempt };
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
    reply = answer;
    const mayBeServedSoon =
      reply.type === 'failed' && reply.reason === 'not-served' && !/namespaces? "/.test(reply.message);
    if (!mayBeServedSoon || tries === UNSERVED.tries || signal.aborted) break;
    await clock.sleep(UNSERVED.pauseMs, signal);
  }
  return reply.type === 'failed'
    ? { outcome: 'failed', createdUid: null, message: reply.message }
    : { outcome: 'exists', createdUid: null, message: 'Its name is taken, and nothing is overwritten.' };
}
