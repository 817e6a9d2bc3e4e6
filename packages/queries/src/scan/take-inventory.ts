import { type ClusterPorts, type Discovery, listWhole, retryRead, type Snapshot } from '@sexton/engine';
import { isGroupWorthListing } from '@sexton/guards';
import {
  batchesOf,
  EPHEMERAL_KINDS,
  type Failure,
  howToWatch,
  isWatchable,
  type JsonObject,
  type KindInfo,
} from '@sexton/model';
import { coveragesOf, isManaged } from '@sexton/state';
import pLimit from 'p-limit';
import type { LogStatus } from '../log-status.ts';
import { readVersions } from '../past/versions.ts';
import { Inventory } from './inventory.ts';

const CONCURRENT_LISTS = 8;
const BATCH_SIZE = 1000;
/** Their values are not needed, so they are not asked for. */
const METADATA_ONLY = ['Secret', 'ConfigMap'];

const isScanned = (info: KindInfo): boolean => isWatchable(info) && !EPHEMERAL_KINDS.includes(info.kind);

/** Lists every kind once. Where the whole cluster may not be listed, it tries the one namespace that was asked about. */
export async function inventoryOfCluster(
  { cluster, clock }: Pick<ClusterPorts, 'cluster' | 'clock'>,
  { kinds, failures }: Discovery,
  namespace: string | undefined,
  signal: AbortSignal,
): Promise<Inventory> {
  const inventory = new Inventory(kinds.filter(isScanned), clock.now());
  const list = async (info: KindInfo, namespace: string): Promise<Failure | undefined> => {
    const take = (object: JsonObject): undefined => void inventory.add(info, object);
    const request = { namespace, metadataOnly: METADATA_ONLY.includes(info.kind) };
    const once = async (): Promise<Failure | { type: 'listed' }> =>
      (await listWhole(cluster, info, request, take, signal)) ?? { type: 'listed' };
    const reply = await retryRead(clock, once, signal);
    if (reply.type !== 'failed') inventory.markRead(info.kind, namespace);
    return reply.type === 'failed' ? reply : undefined;
  };
  await pLimit(CONCURRENT_LISTS).map(inventory.kinds, async (info) => {
    const failure = await list(info, '');
    if (failure) inventory.unread.set(info.kind, failure.message);
    if (failure?.reason === 'forbidden' && namespace && info.namespaced) await list(info, namespace);
  });
  noteUndiscovered(inventory, failures);
  return inventory;
}

/** The living objects of a log, of the kinds that it has in view. */
export async function inventoryOfLog(snapshot: Snapshot, { now, cluster }: LogStatus): Promise<Inventory> {
  const served = await snapshot.select('kinds', { where: { served: true } });
  const inventory = new Inventory(served.filter(isScanned), now);
  for (const info of inventory.kinds) {
    const { kind } = info;
    const scopes = await snapshot.evaluate((view) => coveragesOf(view, kind));
    const live = scopes.filter(({ state }) => state === 'live').map(({ namespace }) => namespace);
    const fault = scopes.find(({ state }) => state === 'blind' || state === 'syncing');
    if (fault) inventory.unread.set(kind, fault.message ?? 'Sexton is still catching up on it.');
    else if (live.length === 0)
      inventory.unread.set(kind, `It is not watched. ${howToWatch(kind, cluster?.ignore)}`);
    else if (!live.includes('')) inventory.unread.set(kind, 'It is watched only in some namespaces.');

    for (const namespace of live) {
      const where = { kind, namespace: namespace || undefined, goneAt: null };
      for (const rows of batchesOf(await snapshot.select('objects', { where }), BATCH_SIZE)) {
        const byUid = new Map(rows.map((row) => [row.uid, row]));
        for (const { uid, body } of await readVersions(
          snapshot,
          rows.map(({ position }) => position),
        ))
          inventory.add(info, body, byUid.get(uid));
      }
      inventory.markRead(kind, namespace);
    }
  }
  for (const { kind, namespace } of await snapshot.tally('objects', ['kind', 'namespace'], {
    gonePosition: { above: 0 },
  }))
    inventory.emptied.add(kind).add(namespace);
  const made = await snapshot.select('generated', { where: { closedAs: null } });
  for (const { uid } of await snapshot.evaluate((view) => made.filter((row) => isManaged(view, row))))
    inventory.generated.add(uid);
  noteUndiscovered(inventory, cluster?.discoveryFailures ?? []);
  return inventory;
}

function noteUndiscovered(
  inventory: Inventory,
  failures: readonly { group: string; message: string }[],
): void {
  for (const { group, message } of failures)
    if (isGroupWorthListing(group, [])) inventory.undiscovered.set(group, message);
}
