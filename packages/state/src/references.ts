import {
  digestOf,
  type Identity,
  keysHiding,
  keysNaming,
  mentionIn,
  REFERABLE_KINDS,
  type References,
} from '@sexton/model';
import type { Row } from './tables/tables.ts';
import { rowOf, type View } from './tables/view.ts';

export function digestOfReferences({ to, as }: References): string | null {
  return to.length + as.length === 0 ? null : digestOf(JSON.stringify([to, as]));
}

/** The uids of the living objects that refer to one, in order. */
export function referrersOf(view: View, object: Identity): string[] {
  const isMentionable = REFERABLE_KINDS.includes(object.kind);
  const rows = [
    ...keysMeaning(view, object).flatMap((key) => view.lookUp('referrers', key)),
    ...(isMentionable && object.namespace === '' ? view.lookUp('mentions', object.name) : []),
  ];
  return [...new Set(rows.map(({ uid }) => uid))].filter((uid) => uid !== object.uid).sort();
}

/** An object with a redacted field that may name this one. */
export function hiddenReferrerOf(view: View, object: Identity): Row<'objects'> | undefined {
  const [uid] = keysHiding(object)
    .flatMap((key) => view.lookUp('referrers', key).map((row) => row.uid))
    .sort();
  return uid === undefined ? undefined : rowOf(view, 'objects', uid);
}

/** Whether a key, which need not be in the projections, means an object. */
export function isMeantBy(view: View, object: Identity, key: string): boolean {
  const mention = mentionIn(key);
  return mention
    ? mention.name === object.name && mention.fits(object.namespace)
    : keysMeaning(view, object).includes(key);
}

/** The living objects that a key means. */
export function targetsOf(view: View, key: string): Row<'objects'>[] {
  const mention = mentionIn(key);
  if (mention)
    return view
      .lookUp('namesakes', mention.name)
      .filter(({ kind, namespace }) => REFERABLE_KINDS.includes(kind) && mention.fits(namespace));
  return [...view.rows('names', key), ...view.lookUp('aliases', key)]
    .flatMap(({ uid }) => rowOf(view, 'objects', uid) ?? [])
    .filter(({ goneAt }) => !goneAt);
}

/** A name with no kind is taken to mean only the kinds that can be unused. */
function keysMeaning(view: View, object: Identity): string[] {
  const keys = keysNaming(object);
  if (!REFERABLE_KINDS.includes(object.kind)) return keys.slice(0, 1);
  return [...keys, ...view.rows('object_references', object.uid).flatMap(({ alias }) => alias ?? [])];
}
