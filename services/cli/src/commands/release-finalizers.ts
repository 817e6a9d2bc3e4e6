import { requireSameCluster, type Store } from '@sexton/engine';
import { BUILD, systemClock, thisUser } from '@sexton/host';
import { describeObject, FINALIZER, Problem, resolveKind } from '@sexton/model';
import { toRef } from '@sexton/queries';
import { findFinalized, type ReleaseResult, releaseFinalizersOf } from '@sexton/release';
import { isGenerating, rowOf, WHOLE } from '@sexton/state';
import { MemoryStore, NoStore } from '@sexton/store';
import type { OutputFlags, StoreFlags } from '../flags.ts';
import { kindInFlag } from '../settings/kinds-in-flags.ts';
import { locateStore } from '../settings/store-location.ts';
import { confirm } from '../text/confirm.ts';
import { counted, type Lines, paragraphs, print, printNotes, table } from '../text/output.ts';
import { commandPorts, type ReachedCluster, reachCluster } from '../wiring/open-cluster.ts';
import { openStore } from '../wiring/open-store.ts';

interface ReleaseFlags extends StoreFlags, OutputFlags {
  readonly kinds?: string[];
  readonly ignoreUnknown?: boolean;
  readonly allowUnrecorded?: boolean;
  readonly yes?: boolean;
  readonly dryRun?: boolean;
  readonly qps: number;
}

const STILL_ENFORCING =
  'Note: A Sexton that runs with its GenerateRules will put the finalizers back. Stop it, or run "sexton pause".';

/** It acts with the caller's rights, by what the cluster shows. The store only takes the record. */
export async function releaseFinalizers(flags: ReleaseFlags): Promise<number> {
  const { signal } = new AbortController();
  const reached = await reachCluster(flags, signal);
  const { cluster, discovery } = reached;
  const spellings = flags.kinds?.filter(
    (spelling) => !flags.ignoreUnknown || resolveKind(spelling, discovery.kinds).type !== 'unknown',
  );
  const { found, unlisted } = await findFinalized(
    cluster,
    spellings?.map((spelling) => kindInFlag('--kinds', spelling, discovery.kinds)) ?? discovery.kinds,
    signal,
  );
  // A kind of a group that does not answer is unknown too, and may well have objects.
  const isAskedFor = (group: string): boolean =>
    flags.kinds?.some((each) => each.endsWith(`.${group}`)) ?? true;
  for (const { group, message } of discovery.failures)
    if (isAskedFor(group)) unlisted.push({ kind: group, message });
  const isWanted = found.length > 0 && !flags.dryRun;
  const opened = await storeForRelease(flags);
  const store = opened instanceof Problem ? null : opened;

  let results: ReleaseResult[] = found.map((object) => ({ object, outcome: 'not-released', message: null }));
  let notes: string[];
  try {
    notes = await notesOn(opened, reached).then((all) => (isWanted ? all : []));
    printNotes(paragraphs(isWanted && !flags.yes && found.map(({ facts }) => describeObject(facts)), notes));
    const question = `Take ${FINALIZER} off ${counted(found.length, 'object')}?`;
    // With nothing to release it still runs, as a killed run may have left an attempt to close.
    if (!flags.dryRun && (!isWanted || flags.yes || (await confirm(question)))) {
      // With no store, the records last as long as the command does.
      const log = store ?? new MemoryStore({ build: BUILD, process: 'unrecorded' }, systemClock);
      const executor = reached.executorOn({ ...commandPorts(reached, flags.qps), store: log });
      results = await releaseFinalizersOf(executor, found, { username: thisUser(), via: 'store' }, signal);
    }
  } finally {
    await store?.close();
  }

  const items = results.map(({ object, outcome, message }) => ({ ...toRef(object.facts), outcome, message }));
  print(flags, { items, unlisted, recorded: isWanted && store !== null, notes }, () =>
    paragraphs(
      render(results),
      unlisted.map(
        ({ kind, message }) => `Cannot list ${kind}, so its objects may still have it: ${message}`,
      ),
    ),
  );
  const isLeft =
    isWanted && results.some(({ outcome }) => outcome === 'failed' || outcome === 'not-released');
  return isLeft || unlisted.length > 0 ? 1 : 0;
}

/** A store of another cluster means a wrong flag, and is refused. */
async function notesOn(store: Store | Problem, { identity }: ReachedCluster): Promise<string[]> {
  if (store instanceof Problem)
    return [`Note: Nothing is recorded, as there is no store to use. ${store.message}`];
  const isEnforcing = await store.read((snapshot) =>
    snapshot.evaluate((view) => {
      requireSameCluster(view, identity);
      const rules = rowOf(view, 'pauses', WHOLE) ? [] : view.rows('rules', WHOLE).filter(isGenerating);
      return rules.some(({ spec, removed }) => spec.mode === 'Enforce' && !removed);
    }),
  );
  return isEnforcing ? [STILL_ENFORCING] : [];
}

function render(results: readonly ReleaseResult[]): Lines {
  if (results.length === 0) return [`No object that could be listed has the finalizer ${FINALIZER}.`];
  const released = results.filter(({ outcome }) => outcome === 'released').length;
  return paragraphs(
    table(
      results.map(({ object, outcome, message }) => [outcome, describeObject(object.facts), message ?? '']),
    ),
    [`Released ${released} of ${counted(results.length, 'object')}. What Sexton generated for them stays.`],
  );
}

/**
 * The store that takes the record of a release, or why there is none. One that cannot be used is an
 * error, unless the caller has agreed to do without. With no --store, there may never have been one.
 */
async function storeForRelease(flags: ReleaseFlags): Promise<Store | Problem> {
  try {
    return await openWritable(await locateStore(flags));
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (flags.allowUnrecorded || (flags.store === undefined && error instanceof NoStore)) return error;
    throw new Problem(
      error.kind,
      `${error.message} No finalizer was taken off. If the store is lost, add --allow-unrecorded.`,
    );
  }
}

async function openWritable(location: string): Promise<Store> {
  const store = await openStore(location, 'existing');
  try {
    if (store.exportedAt)
      throw new Problem('input', `${location} is an exported file, which takes no records.`);
    const fault = await store.writeFault();
    if (fault) throw new Problem('unavailable', fault);
    return store;
  } catch (error) {
    await store.close();
    throw error;
  }
}
