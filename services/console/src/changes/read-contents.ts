import type { Caveats, ObjectRef } from '@sexton/queries';
import { ApiError, ask } from '../api/ask.ts';

/** Leaves some of the browser's six connections to the rest of the page. */
const CONCURRENT_KINDS = 3;

export interface PastItem extends ObjectRef {
  readonly uid: string;
  readonly createdAt: string | undefined;
  readonly owner: string | undefined;
  readonly isTerminating: boolean;
}

interface Unread {
  readonly kind: string;
  readonly message: string;
}

export interface Contents {
  readonly items: PastItem[];
  /** The kinds that the log does not have for that time. */
  readonly unavailable: Unread[];
  readonly forbidden: Unread[];
  readonly unseen: Caveats;
}

interface Body {
  readonly metadata?: {
    readonly uid?: string;
    readonly name?: string;
    readonly namespace?: string;
    readonly creationTimestamp?: string;
    readonly deletionTimestamp?: string;
    readonly ownerReferences?: readonly { readonly kind: string; readonly name: string }[];
  };
}

export interface Scope {
  readonly namespace: string;
  readonly at: string;
  readonly kinds: readonly string[];
}

/** All that a namespace held of some kinds. The API lists one kind at a time, and refuses one that it cannot vouch for. */
export async function readContents({ namespace, at, kinds }: Scope, signal: AbortSignal): Promise<Contents> {
  const contents: Contents = { items: [], unavailable: [], forbidden: [], unseen: [] };
  const readKind = async (kind: string): Promise<void> => {
    let cursor: string | undefined;
    do {
      const { items, next, unseen } = await ask('objects', { namespace, at, kind, cursor }, signal);
      contents.items.push(...items.map((body) => toItem(body, kind)));
      if (!cursor) contents.unseen.push(...unseen);
      cursor = next ?? undefined;
    } while (cursor);
  };
  const waiting = [...kinds];
  const readOn = async (): Promise<void> => {
    for (let kind = waiting.shift(); kind; kind = waiting.shift())
      try {
        await readKind(kind);
      } catch (error) {
        if (!(error instanceof ApiError && (error.code === 'unavailable' || error.code === 'forbidden')))
          throw error;
        contents[error.code].push({ kind, message: error.message });
      }
  };
  await Promise.all(Array.from({ length: CONCURRENT_KINDS }, readOn));
  // The sort is stable, and each kind comes in order of name.
  for (const list of [contents.items, contents.unavailable, contents.forbidden])
    list.sort((a, b) => a.kind.localeCompare(b.kind));
  return contents;
}

function toItem({ metadata = {} }: Body, qualifiedKind: string): PastItem {
  const {
    uid = '',
    name = '',
    namespace = '',
    creationTimestamp,
    deletionTimestamp,
    ownerReferences,
  } = metadata;
  const [kind = '', ...group] = qualifiedKind.split('.');
  return {
    uid,
    kind,
    group: group.join('.'),
    namespace,
    name,
    createdAt: creationTimestamp,
    owner: ownerReferences?.map((each) => `${each.kind} ${each.name}`).join(', '),
    isTerminating: deletionTimestamp !== undefined,
  };
}
