import { relinkOwners, restoreController } from '@sexton/controllers';
import {
  type Execution,
  type Executor,
  type ExecutorPorts,
  executeWithRetries,
  recordsOfType,
  runCommand,
} from '@sexton/engine';
import {
  canonicalJson,
  crdNameOf,
  dig,
  digText,
  isJsonObject,
  type JsonObject,
  joinKind,
  type KindInfo,
  keyOfAttempt,
  MARKS,
  type Person,
  SLOTS,
  toBeCreated,
} from '@sexton/model';
import type { RestoreItem } from '@sexton/queries';

/** A CRD that has just been created takes a moment to be served. */
const TRIES_WHILE_UNSERVED = 7;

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

const INTERRUPTED = failed('The command was interrupted.');

function failed(message: string): RestoreOutcome {
  return { outcome: 'failed', createdUid: null, message };
}

/** Creates the objects in order, each under its owners' new uids. A name that is taken is left as it is. */
export function applyRestoration(
  executor: Executor,
  items: readonly RestoreItem[],
  by: Person,
  signal: AbortSignal,
): Promise<(RestoreItem & RestoreOutcome)[]> {
  return runCommand(executor, signal, () => restoreInOrder(executor, items, by, signal));
}

async function restoreInOrder(
  executor: Executor,
  items: readonly RestoreItem[],
  by: Person,
  signal: AbortSignal,
): Promise<(RestoreItem & RestoreOutcome)[]> {
  const kinds = await executor.ports.store.read((snapshot) => snapshot.select('kinds'));
  const results = new Map<string, RestoreItem & RestoreOutcome>();
  const outcomeOf = async (item: RestoreItem): Promise<RestoreOutcome> => {
    const known = kinds.find(({ kind }) => kind === joinKind(item.kind, item.group));
    if (item.state === 'remade') return { outcome: 'left-out', createdUid: null, message: null };
    if (!item.manifest || !known) return failed('The log has no body for it.');
    if (signal.aborted) return INTERRUPTED;
    const info = { ...known, version: String(item.manifest.apiVersion).replace(/.*\//, '') };
    const occupied = await occupantOf(executor.ports, info, item, signal);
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
    const { uid, source, manifest } = item;
    const target = toBeCreated({ ...item, kind: info.kind });
    const request = { uid, by, source, target, manifest: canonicalJson(manifest as JsonObject) };
    const execution = await executeWithRetries(executor, restoreController, request, {
      signal,
      reader: { kindOf: () => info },
      isPassing: ({ reason }, tries) =>
        isJustDefined && reason === 'not-served' && tries < TRIES_WHILE_UNSERVED,
    });
    const landed = execution.mayHaveLanded && (await occupantOf(executor.ports, info, item, signal));
    return landed && landed.outcome === 'restored' ? { ...landed, outcome: 'created' } : outcomeIn(execution);
  };
  for (const given of items) {
    const item = {
      ...given,
      manifest: given.manifest && relinked(given, (uid) => results.get(uid)?.createdUid ?? undefined),
    };
    const replacedOwners = item.manifest
      ? item.droppedOwners.filter(({ uid }) => results.get(String(uid))?.outcome === 'exists')
      : [];
    const warnings = replacedOwners.map(({ kind, name }) => ({
      code: 'owner-gone',
      message: `It no longer names ${kind} ${name} as an owner, as another object has that name now.`,
    }));
    results.set(item.uid, { ...item, warnings: [...item.warnings, ...warnings], ...(await outcomeOf(item)) });
  }
  return [...results.values()];
}

/** Null if the name is free, as far as the caller may see. The create itself is what makes sure. */
async function occupantOf(
  { store, cluster, rateLimiter }: ExecutorPorts,
  info: KindInfo,
  item: RestoreItem,
  signal: AbortSignal,
): Promise<RestoreOutcome | null> {
  await rateLimiter.turn(signal);
  const found = await cluster.get(info, { ...item, kind: info.kind }, signal);
  if (found.type === 'failed') rateLimiter.slowDownAfter(found);
  if (found.type !== 'found') return null;
  const createdUid = digText(found.object, 'metadata', 'uid') ?? '';
  const key = digText(found.object, 'metadata', 'annotations', MARKS.creation);
  const query = { descending: true, subject: item.uid, limit: 100 };
  const [attempts, outcomes] = await store.read(
    async (snapshot) =>
      [
        await recordsOfType(snapshot, 'attempt', query),
        await recordsOfType(snapshot, 'outcome', query),
      ] as const,
  );
  const isOurs =
    attempts.some(
      ({ entry, position, at }) => entry.slot === SLOTS.restore && keyOfAttempt(position, at) === key,
    ) || outcomes.some(({ entry }) => entry.slot === SLOTS.restore && entry.written?.uid === createdUid);
  return isOurs && !dig(found.object, 'metadata', 'deletionTimestamp')
    ? { outcome: 'restored', createdUid, message: null }
    : TAKEN;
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

function outcomeIn(execution: Execution): RestoreOutcome {
  if (execution.type === 'held') return failed(execution.verdict.detail);
  if (execution.type === 'later' && execution.gate) return failed(execution.gate.detail);
  if (execution.type !== 'sent') return INTERRUPTED;
  const { reply } = execution;
  if (reply.type === 'done')
    return {
      outcome: 'created',
      createdUid: digText(reply.object, 'metadata', 'uid') ?? null,
      message: null,
    };
  return reply.type === 'failed' && reply.reason !== 'contended' ? failed(reply.message) : TAKEN;
}
