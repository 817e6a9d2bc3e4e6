import type { DeletionsPage, ObjectRef } from '@sexton/queries';
import { tally } from '../widgets/counts.ts';
import { groupBy } from '../widgets/group-by.ts';

export type Item = DeletionsPage['items'][number];

/** Deletions that lead back to one object, or to one teardown. */
export interface Cascade {
  readonly id: string;
  readonly root: ObjectRef;
  readonly teardown: number | null;
  /** The latest change first. The root is among them if it passes the filters, and has been read. */
  readonly members: readonly [Item, ...Item[]];
  readonly states: Readonly<Record<string, number>>;
  /** Of all but the root. */
  readonly kinds: Readonly<Record<string, number>>;
}

export type CascadeRow = { readonly cascade: Cascade; readonly isOpen: boolean };
export type Row =
  | ({ readonly type: 'cascade'; readonly key: string } & CascadeRow)
  | { readonly type: 'single' | 'member'; readonly key: string; readonly item: Item };

/** Each stands where its latest member would. */
export function toCascades(items: readonly Item[]): Cascade[] {
  return [...groupBy(items, idOf)].map(([id, members]) => ({
    id,
    root: rootOf(members[0]),
    teardown: members[0].teardown ?? null,
    members,
    states: tally(members.map(({ state }) => state)),
    kinds: tally(members.flatMap(({ uid, kind }) => (uid === id ? [] : kind))),
  }));
}

export function toRows(cascades: readonly Cascade[], open: readonly string[]): Row[] {
  return cascades.flatMap((cascade): Row[] => {
    const { id, members } = cascade;
    if (members.length === 1) return [{ type: 'single', key: members[0].uid, item: members[0] }];
    const isOpen = open.includes(id);
    // Causes come before what they took.
    const shown = isOpen
      ? members.toReversed().sort((a, b) => (a.causes?.length ?? 0) - (b.causes?.length ?? 0))
      : [];
    return [
      { type: 'cascade', key: `cascade/${id}`, cascade, isOpen },
      ...shown.map((item): Row => ({ type: 'member', key: item.uid, item })),
    ];
  });
}

function rootOf(item: Item): ObjectRef {
  return item.causes?.at(-1) ?? item;
}

function idOf(item: Item): string {
  const { uid, kind, namespace, name } = rootOf(item);
  return item.teardown
    ? `teardown-${item.teardown}`
    : (uid ?? encodeURIComponent(`${kind}/${namespace}/${name}`));
}
