import { type Lookup, type Note, restoreOf, soleManagerIn } from '@sexton/controllers';
import { addressOf, describeObject, dig, isJsonObject, type JsonObject, type KindInfo } from '@sexton/model';
import { restoredUids } from '@sexton/queries';
import { withOwners } from './amend.ts';
import { type Entry, end } from './entry.ts';
import { lookUp } from './lookup.ts';
import { causeOf, INTERRUPTED, type Run, sendCreate, sendPatch } from './writes.ts';

const TAKEN = 'Its name is taken, and nothing is overwritten.';
const TERMINATING =
  'Its name is taken by an object that is still being deleted. Run this again once that is gone.';
const INCOMPLETE = {
  sealed: 'Its secret values are sealed. Run this again with --identity.',
  unsealed: 'It lacks secret values. Fill them in to what "sexton restore" prints for it, and create that.',
};
const REALLOCATED: Note = {
  code: 'new-address',
  message: 'It has a new address and new node ports, as the API server would not give it the old ones.',
};

/** Settles each entry whose name is held. The create itself is what makes sure that a name is free. */
export async function recognise(run: Run, entries: readonly Entry[], find: Lookup): Promise<void> {
  const held = entries.flatMap((entry) => {
    const live = find(entry);
    return typeof live === 'string' ? [] : { entry, live };
  });
  const objects = held.map(({ live }) => live);
  const { store } = run.executor.ports;
  const standsFor = held.length > 0 ? await store.read((snapshot) => restoredUids(snapshot, objects)) : [];
  for (const [index, { entry, live }] of held.entries()) {
    const isMadeAnew =
      ['ready', 'incomplete'].includes(entry.item.state) && restoreOf(entry.kind).isMadeAnew?.(entry);
    if (dig(live, 'metadata', 'deletionTimestamp')) end(entry, 'failed', TERMINATING);
    else if (standsFor[index] === entry.uid || isMadeAnew)
      Object.assign(entry, { outcome: 'restored', live });
    else end(entry, 'exists', TAKEN);
  }
}

/** Creates one object whose name is free. For one that an earlier run has created, it only makes up for what that left undone. */
export async function create(run: Run, entry: Entry, find: Lookup): Promise<void> {
  if (entry.outcome) {
    if (entry.live && restoreOf(entry.kind).obstacle?.(entry.live, entry, find))
      await prepare(run, entry, find);
    return;
  }
  const known = run.finder.infoOf(entry.kind);
  const refusal = refusalOf(run, entry);
  if (refusal || !known)
    return end(entry, 'failed', refusal ?? `The API server does not serve ${entry.kind}.`);
  const manifest = await prepare(run, entry, find);
  if (typeof manifest === 'string') return end(entry, 'failed', manifest);

  const info = { ...known, version: String(manifest.apiVersion).replace(/.*\//, '') };
  const linked = withOwners(run, entry, manifest);
  const { preferredSpec } = entry.followUp;
  // What is only preferred must not pass for its manager's choice, so that create is made in Sexton's name.
  if (isJsonObject(preferredSpec))
    await tryCreate(run, entry, info, { ...linked, spec: preferredSpec }, undefined);
  if (entry.outcome && entry.outcome !== 'failed') return;
  await tryCreate(run, entry, info, linked, soleManagerIn(entry.item.managers as JsonObject[]));
  if (preferredSpec && entry.live) entry.warnings = [...entry.warnings, REALLOCATED];
}

function refusalOf({ entries, signal }: Run, { item }: Entry): string | undefined {
  if (signal.aborted) return INTERRUPTED;
  if (item.state === 'incomplete') return INCOMPLETE[item.sealed ? 'sealed' : 'unsealed'];
  if (item.state !== 'ready') return item.warnings[0]?.message;
  const failed = item.needs.map((uid) => entries.get(uid)).find((needed) => needed?.outcome === 'failed');
  return failed && `It needs ${describeObject(failed)}, which was not restored.`;
}

/** The manifest to create in the cluster as it is now, or why there is none. */
async function prepare(run: Run, entry: Entry, given: Lookup): Promise<JsonObject | string> {
  const row = restoreOf(entry.kind);
  let preparation = row.prepare?.(entry, given);
  if (preparation?.type === 'patch-first') {
    const { name } = preparation;
    const withIt =
      (live: JsonObject): Lookup =>
      (each) =>
        addressOf(each) === addressOf(name) ? live : given(each);
    const operations = (live: JsonObject) => {
      const fresh = row.prepare?.(entry, withIt(live));
      return fresh?.type === 'patch-first' ? fresh.operations : [];
    };
    const { live, failure } = await sendPatch(run, entry, given(name) as JsonObject, { name, operations });
    preparation = row.prepare?.(entry, withIt(live));
    if (preparation?.type === 'patch-first')
      return `${describeObject(name)} cannot be made ready for it: ${failure ?? 'the patch had no effect.'}`;
  }
  if (preparation?.type === 'refuse') return preparation.message;
  // The cluster knows better than the log did.
  if (preparation?.notes.length)
    entry.warnings = [
      ...entry.warnings.filter(({ code }) => !['volume', 'data-lost'].includes(code)),
      ...preparation.notes,
    ];
  return preparation?.manifest ?? entry.manifest;
}

async function tryCreate(
  run: Run,
  entry: Entry,
  info: KindInfo,
  manifest: JsonObject,
  manager: string | undefined,
): Promise<void> {
  const execution = await sendCreate(run, entry, info, { manifest, manager });
  const reply = execution.type === 'sent' ? execution.reply : undefined;
  if (reply?.type === 'done') {
    entry.live = reply.object;
    return end(entry, 'created');
  }
  const isTaken = reply?.type === 'failed' && reply.reason === 'contended';
  end(entry, isTaken ? 'exists' : 'failed', isTaken ? TAKEN : causeOf(execution, entry));
  if (!isTaken && !execution.mayHaveLanded) return;
  await recognise(run, [entry], await lookUp(run, [entry]));
  if (entry.live) end(entry, execution.mayHaveLanded ? 'created' : 'restored');
}
