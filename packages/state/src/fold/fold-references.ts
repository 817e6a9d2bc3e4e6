import { type Identity, identityOf, type LogRecord, mentionIn, type References } from '@sexton/model';
import { targetsOf } from '../references.ts';
import { type Tables, updateRow } from '../tables/view.ts';

/** Replaces an object's references, and notes the time on each object that loses one by that. */
export function setReferences(
  tables: Tables,
  referrer: Identity,
  { to, as }: References,
  { at, position }: LogRecord,
): void {
  const { uid } = referrer;
  const [targets, aliases] = [new Set(to), new Set(as)];
  const before = tables.rows('object_references', uid);
  const lost = [
    ...before
      .flatMap(({ target }) => (target !== null && !targets.has(target) ? targetsOf(tables, target) : []))
      .map((each) => [each.uid, referrer] as const),
    // An object that gives up an alias loses whatever referred to it by that.
    ...before
      .flatMap(({ alias }) =>
        alias !== null && !aliases.has(alias) ? tables.lookUp('referrers', alias).map((row) => row.uid) : [],
      )
      .sort()
      .slice(0, 1)
      .flatMap((other) => tables.rows('objects', other))
      .map((other) => [uid, other] as const),
  ];
  for (const [used, by] of lost)
    if (used !== by.uid)
      updateRow(tables, 'objects', used, { lastUse: { at, by: identityOf(by) }, lastUsePosition: position });
  const rows = [...new Set([...to, ...as])].map((key) => ({
    uid,
    key,
    target: targets.has(key) ? key : null,
    mention: (targets.has(key) && mentionIn(key)?.name) || null,
    alias: aliases.has(key) ? key : null,
  }));
  tables.set('object_references', uid, rows);
}
