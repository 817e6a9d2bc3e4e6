import { type Amendment, handBack, isNeededBack, restoreOf } from '@sexton/controllers';
import {
  annotationOf,
  dig,
  digList,
  isJsonObject,
  type JsonObject,
  MARKS,
  type Operation,
  parsePointer,
} from '@sexton/model';
import { type Entry, end, isBack, uidOf } from './entry.ts';
import { type Run, sendPatch } from './writes.ts';

const LACKS_SECRET_VALUES =
  'It exists, but lacks the secret values that it had, as a patch would put them in the log. Add them yourself.';

/** The references to an object's old owners, with the uids of those that have come back. */
function newOwnersOf({ entries }: Run, { item }: Entry): JsonObject[] {
  return item.droppedOwners.flatMap((reference) => {
    const uid = uidOf(entries.get(String(reference.uid))?.live);
    return uid ? { ...(reference as JsonObject), uid } : [];
  });
}

/** A manifest that also names the owners that have come back so far. */
export function withOwners(run: Run, entry: Entry, manifest: JsonObject): JsonObject {
  const [{ metadata }, owners] = [manifest, newOwnersOf(run, entry)];
  if (owners.length === 0 || !isJsonObject(metadata)) return manifest;
  const ownerReferences = [...digList(metadata, 'ownerReferences'), ...owners];
  return { ...manifest, metadata: { ...metadata, ownerReferences } };
}

/** Sends the patches that an object needs once it and its owners exist. Its fields go back to their managers last. */
export async function amend(run: Run, entry: Entry): Promise<void> {
  const amendments: Amendment[] = [
    ...(restoreOf(entry.kind).amendments ?? []),
    { operations: (live) => linksTo(newOwnersOf(run, entry), live), unmet: 'it does not name its owner' },
    {
      operations: (live) => handBack(live, entry.item.managers as JsonObject[]),
      unmet: 'Sexton still manages its fields, so a server-side apply will conflict',
    },
  ];
  // A patch goes into the log, so it is made from the manifest that has neither secret values nor their placeholders.
  const planned = { ...entry, manifest: entry.item.manifest as JsonObject };
  for (const { operations, subresource, unmet, isOptional } of amendments) {
    const before = entry.live;
    if (!before || !isBack(entry)) return;
    const patch = { name: entry, operations: (live: JsonObject) => operations(live, planned), subresource };
    const { live, failure } = await sendPatch(run, entry, before, patch);
    entry.live = live;
    const message = `It exists, but ${unmet}: ${failure}`;
    if (failure && isOptional) entry.warnings = [...entry.warnings, { code: 'unamended', message }];
    else if (failure) end(entry, 'unusable', message);
    else if (live !== before && restoreOf(entry.kind).isMadeAnew?.(entry)) end(entry, 'created');
  }
  if (isBack(entry) && lacksSecretValues(entry)) end(entry, 'unusable', LACKS_SECRET_VALUES);
  const replaced = entry.item.droppedOwners.filter(
    ({ uid }) => run.entries.get(String(uid))?.outcome === 'exists',
  );
  entry.warnings = [
    ...entry.warnings,
    ...replaced.map(({ kind, name }) => ({
      code: 'owner-gone',
      message: `It no longer names ${kind} ${name} as an owner, as another object has that name now.`,
    })),
  ];
}

/** Only a create carries secret values, so an object that Kubernetes has made anew did not get them. */
function lacksSecretValues(entry: Entry): boolean {
  const { kind, live, item } = entry;
  if (!restoreOf(kind).isMadeAnew?.(entry) || annotationOf(live, MARKS.creation)) return false;
  const isLacking = (pointer: string): boolean =>
    isNeededBack(pointer) && dig(live, ...parsePointer(pointer)) === undefined;
  return item.opened?.some(([pointer]) => isLacking(pointer)) ?? item.state === 'incomplete';
}

/** Its controller may have adopted it meanwhile, and an object can have only one. */
function linksTo(owners: readonly JsonObject[], live: JsonObject): Operation[] {
  const present = digList(live, 'metadata', 'ownerReferences');
  const lacking = owners.filter(
    ({ uid, controller }) =>
      !present.some((each) => dig(each, 'uid') === uid || (controller && dig(each, 'controller'))),
  );
  return lacking.length > 0
    ? [{ op: 'add', path: '/metadata/ownerReferences', value: [...present, ...lacking] }]
    : [];
}
