import { restoreOf } from '@sexton/controllers';
import { type Executor, ObjectFinder, runCommand } from '@sexton/engine';
import { groupBy, type KindInfo, type ObjectName, type Person, plus } from '@sexton/model';
import pLimit from 'p-limit';
import { amend } from './amend.ts';
import { create, recognise } from './create.ts';
import { type Entry, end, type OpenedItem, type RestoreResult, toEntry, toResult } from './entry.ts';
import { consultedBy, lookUp } from './lookup.ts';
import { verify } from './verify.ts';
import type { Run } from './writes.ts';

/** As many as a worker has in hand. Their records share commits, and the executor limits the requests in flight. */
const CONCURRENT_OBJECTS = 256;

export interface ApplyOptions {
  readonly by: Person;
  /** What the cluster serves now. The log knows the kinds whose CRDs have yet to come back. */
  readonly kinds?: readonly KindInfo[];
  /** How long to wait for the CRDs to be established, and at the end for everything to be usable. */
  readonly timeoutMs: number;
  onProgress?(done: number, waiting: readonly ObjectName[]): void;
}

/** Carries out the plan of a restore, a wave at a time, and then checks that each object is usable. A name that is taken is left as it is. */
export function applyRestoration(
  executor: Executor,
  items: readonly OpenedItem[],
  { by, kinds = [], timeoutMs, onProgress }: ApplyOptions,
  signal: AbortSignal,
): Promise<RestoreResult[]> {
  const { store, clock } = executor.ports;
  return runCommand(executor, signal, async () => {
    const recorded = await store.read((snapshot) => snapshot.select('kinds'));
    const finder = new ObjectFinder(executor.ports, [...recorded, ...kinds]);
    const entries = items.map(toEntry);
    const run = {
      executor,
      finder,
      by,
      signal,
      entries: new Map(entries.map((entry) => [entry.uid, entry])),
    };
    for (const entry of entries.filter(({ item }) => !item.manifest))
      end(entry, entry.item.state === 'no-body' ? 'failed' : 'left-out', entry.item.warnings[0]?.message);

    const wanted = entries.filter(({ outcome }) => !outcome);
    let done = 0;
    const waiting = () => ({
      until: plus(clock.now(), timeoutMs),
      onWait: (objects: readonly Entry[]) => onProgress?.(done, objects),
    });
    const late = groupBy(wanted, (entry) => lastOwnersWave(run, entry));
    for (const [wave, alike] of groupBy(wanted, ({ item }) => item.wave)) {
      await createWave(run, alike, () => onProgress?.(++done, []));
      const owned = late.get(wave)?.filter(({ item }) => item.wave < wave) ?? [];
      await pLimit(CONCURRENT_OBJECTS).map(owned, (entry) => amend(run, entry));
      await verify(
        run,
        alike.filter(({ kind }) => restoreOf(kind).isAwaited),
        waiting(),
      );
    }
    await verify(run, wanted, waiting());
    return entries.map(toResult);
  });
}

async function createWave(run: Run, entries: readonly Entry[], onDone: () => void): Promise<void> {
  const prepared = entries.filter(({ kind }) => restoreOf(kind).prepare);
  const find = await lookUp(run, [...entries, ...prepared.flatMap(consultedBy)]);
  await recognise(run, entries, find);
  await pLimit(CONCURRENT_OBJECTS).map(entries, async (entry) => {
    await create(run, entry, find);
    if (lastOwnersWave(run, entry) === entry.item.wave) await amend(run, entry);
    onDone();
  });
}

/** A claim or a Secret is created before its owner, so it can be amended only after that one's wave. */
function lastOwnersWave({ entries }: Run, { item }: Entry): number {
  const owners = item.droppedOwners.flatMap(({ uid }) => entries.get(String(uid))?.item ?? []);
  return Math.max(item.wave, ...owners.filter(({ manifest }) => manifest).map(({ wave }) => wave));
}
