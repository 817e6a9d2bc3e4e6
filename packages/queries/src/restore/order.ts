import { restoreOf, wavesOf } from '@sexton/controllers';
import { addTo, CRD, compact, crdNameOf, NAMESPACE, sortedBy } from '@sexton/model';
import { kindNamed } from '@sexton/state';
import type { RestoreItem } from './report.ts';
import { ownersIn, type RestoreSet } from './restore-set.ts';
import type { Version } from './versions.ts';

/** Gives each item its wave and what it needs, and sorts them by wave. */
export function inOrder(set: RestoreSet, items: readonly RestoreItem[]): RestoreItem[] {
  const needs = needsIn(set);
  const waves = wavesOf(
    set.versions.map(({ object }) => {
      // A rule would delete a downstream that came back before its trigger.
      const triggers = set.view.rows('downstreams', object.uid).flatMap(({ triggerUid }) => triggerUid ?? []);
      return { ...object, after: [...(needs.get(object.uid) ?? []), ...triggers] };
    }),
  );
  return sortedBy(items, ({ kind, namespace, name }) => `${kind}/${namespace}/${name}`)
    .map((item) => ({ ...item, wave: waves.get(item.uid) ?? 0, needs: needs.get(item.uid) ?? [] }))
    .sort((a, b) => a.wave - b.wave);
}

function needsIn(set: RestoreSet): Map<string, string[]> {
  const needs = new Map<string, string[]>();
  const add = (needer: Version, needed: Version): void => addTo(needs, needer.object.uid, needed.object.uid);
  const comeBack = set.versions.filter((version) => !set.makerOf(version));
  const stateHolders = comeBack.filter(({ object }) => restoreOf(object.kind).holdsState);
  for (const version of comeBack) {
    const { object, past } = version;
    const [row, info] = [restoreOf(object.kind), kindNamed(set.view, object.kind)];
    const containers = [
      set.named({ kind: NAMESPACE, namespace: '', name: object.namespace }),
      info && set.named({ kind: CRD, namespace: '', name: crdNameOf(info) }),
    ];
    for (const container of compact(containers)) add(version, container);
    for (const { uid, controller } of ownersIn(version)) {
      const owner = set.withUid(uid);
      if (owner && !row.holdsState) add(version, owner);
      else if (owner && controller) add(creatorOf(set, owner), version);
    }
    for (const other of past && row.needs ? stateHolders : [])
      if (past && row.needs?.(past, other.object)) add(version, other);
  }
  return needs;
}

/** The object whose creation leads to this one's: itself, or the first controller above it that is not made again. */
function creatorOf(set: RestoreSet, version: Version): Version {
  const met = new Set([version]);
  let creator = version;
  for (const each of met) {
    creator = each;
    const above = set.makerOf(each) && set.withUid(ownersIn(each).find(({ controller }) => controller)?.uid);
    if (above) met.add(above);
  }
  return creator;
}
