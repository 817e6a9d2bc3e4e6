import type { Cause, DeletionsPage, ObjectRef } from '@sexton/queries';
import { tally } from '../widgets/counts.ts';
import { groupBy } from '../widgets/group-by.ts';

export type Item = DeletionsPage['items'][number];

const WAITS: readonly Cause['link'][] = ['foreground-owner', 'namespace', 'crd'];

/** Deletions that lead back to one object, or to one teardown. */
export interface Cascade {
  readonly id: string;
  readonly root: ObjectRef;
  readonly teardown: number | null;
  /** The latest change first. The root is among them if it passes the filters, and has been read. */
  readonly members: readonly [Item, ...Item[]];
  /** The uids of the causes that go only after what they take: Namespaces, CRDs and foreground owners. */
  readonly waiting: ReadonlySet<string | null>;
  readonly states: Readonly<Record<string, number>>;
  /** Of all but the root. */
  readonly kinds: Readonly<Record<string, number>>;
}

export type CascadeRow = { readonly cascade: Cascade; readonly isOpen: boolean };
export type Row =
  | ({ readonly type: 'cascade'; readonly key: string } & CascadeRow)
  | {
      readonly type: 'single' | 'member';
      readonly key: string;
      readonly item: Item;
      readonly hasWaited: boolean;
    };

/** Each stands where its latest member would. */
export function toCascades(items: readonly Item[]): Cascade[] {
  return [...groupBy(items, idOf)].map(([id, members]) => ({
    id,
    root: rootOf(members[0]),
    teardown: members[0].teardown ?? null,
    members,
    waiting: new Set(
      members.flatMap(({ causes = [] }) =>
        causes.flatMap(({ uid, link }) => (WAITS.includes(link) ? uid : [])),
      ),
    ),
    states: tally(members.map(({ state }) => state)),
    kinds: tally(members.flatMap(({ uid, kind }) => (uid === id ? [] : kind))),
  }));
}

export function toRows(cascades: readonly Cascade[], open: readonly string[]): Row[] {
  return cascades.flatMap((cascade): Row[] => {
    const { id, members, waiting } = cascade;
    if (members.length === 1)
      return [{ type: 'single', key: members[0].uid, item: members[0], hasWaited: false }];
    const isOpen = open.includes(id);
    const shown = isOpen ? inOrderOfGoing(cascade) : [];
    return [
      { type: 'cascade', key: `cascade/${id}`, cascade, isOpen },
      ...shown.map(
        (item): Row => ({ type: 'member', key: item.uid, item, hasWaited: waiting.has(item.uid) }),
      ),
    ];
  });
}

/** By the versions at which they went, as in Time travel. One that has no version is placed by its causes. */
function inOrderOfGoing({ members, waiting }: Cascade): Item[] {
  const rankOf = ({ uid, causes = [] }: Item): number =>
    waiting.has(uid) ? Number.MAX_SAFE_INTEGER - causes.length : causes.length;
  const byCauses = members.toReversed().sort((a, b) => rankOf(a) - rankOf(b));
  const hasVersion = ({ goneVersion }: Item): boolean => /^\d+$/.test(goneVersion ?? '');
  const latestFirst = byCauses
    .filter(hasVersion)
    .sort((a, b) => Number(BigInt(a.goneVersion ?? 0) - BigInt(b.goneVersion ?? 0)))
    .reverse();
  return byCauses.map((item) => (hasVersion(item) && latestFirst.pop()) || item);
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
