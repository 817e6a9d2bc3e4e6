import {
  isNeededBack,
  managersWithin,
  type Note,
  type Past,
  relinkOwners,
  restoreOf,
  toManifest,
  withoutRedacted,
} from '@sexton/controllers';
import { dig, holderOf, isJsonObject, type JsonObject, MARKS, parsePointer } from '@sexton/model';
import { toRef } from '../object-ref.ts';
import type { RestoreItem } from './report.ts';
import { ownersIn, type RestoreSet } from './restore-set.ts';
import type { Version } from './versions.ts';
import { warningsFor } from './warnings.ts';

/** An item of the plan, before it is put in order. `skip` is a reason that the caller has found not to create it. */
export function toItem(set: RestoreSet, version: Version, skip: Note | undefined): RestoreItem {
  const { object, source, past } = version;
  const maker = set.makerOf(version);
  const reason =
    (maker ? { code: 'remade', message: `${maker} will make it again.` } : skip) ??
    (version.wasLeaving && !set.isRoot(version) ? WAS_LEAVING : undefined) ??
    (past ? restoreOf(object.kind).whyNot?.(past, set.find) : NO_BODY);
  const leftOut: RestoreItem = {
    ...toRef(object),
    uid: object.uid,
    source,
    cause: object.cause ?? null,
    manifest: null,
    state: reason?.code ?? 'ready',
    droppedOwners: [],
    warnings: reason ? [reason] : [],
    wave: 0,
    needs: [],
    sealed: null,
    managers: [],
    followUp: {},
    diff: null,
  };
  if (!past || (reason && !set.isRoot(version))) return leftOut;

  const { manifest, notes, followUp } = adapted(set, past);
  const hidden = version.redacted.filter((pointer) => holderOf(manifest, parsePointer(pointer)));
  const lacking = hidden.filter(isNeededBack);
  const droppedOwners = ownersIn(version).filter(({ uid }) => !set.isAlive(uid));
  return {
    ...leftOut,
    manifest: withoutRedacted(manifest, hidden),
    state: reason?.code ?? (lacking.length > 0 ? 'incomplete' : 'ready'),
    droppedOwners,
    warnings: [
      ...leftOut.warnings,
      ...notes,
      ...warningsFor(set, version, { manifest, followUp, lacking, droppedOwners }),
    ],
    sealed: version.seal && hidden.length > 0 ? { ...version.seal, manifest } : null,
    managers: managersWithin(past.body, manifest),
    followUp,
  };
}

const NO_BODY: Note = { code: 'no-body', message: 'The log has no body for it.' };
const WAS_LEAVING: Note = {
  code: 'was-leaving',
  message: 'It was being deleted already at that time. To bring it back, give an earlier one.',
};

function adapted(
  set: RestoreSet,
  past: Past,
): { manifest: JsonObject; notes: Note[]; followUp: RestoreItem['followUp'] } {
  const manifest = toManifest(past.kind, past.body);
  const { notes = [], followUp = {} } = restoreOf(past.kind).adapt?.(manifest, past, set.find) ?? {};
  relinkOwners(manifest, (uid) => (set.isAlive(uid) ? uid : undefined));
  // A link by uid would find the restored trigger to be another. Its name will do.
  const annotations = dig(manifest, 'metadata', 'annotations');
  if (isJsonObject(annotations) && set.withUid(annotations[MARKS.triggerUid]))
    delete annotations[MARKS.triggerUid];
  return { manifest, notes, followUp };
}
