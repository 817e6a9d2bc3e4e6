import type { Caveats, DeletionItem, WriteItem } from '@sexton/queries';

/** Replaces any recorded sentence that might name an object which the caller may not get. */
export const WITHHELD = 'The details are withheld, as they can name objects that you may not get.';

export const RESTRICTED = { code: 'restricted', message: 'This shows only objects that you may get.' };

/** The details of these states are fixed text, and name no object. */
const PLAIN_STATES = ['observed', 'already-absent', 'presumed-deleted', 'terminating'];

export function redactDeletion<Item extends DeletionItem>(item: Item): Item {
  return PLAIN_STATES.includes(item.state) || item.reason === 'no-rule'
    ? item
    : { ...item, detail: WITHHELD };
}

export function redactWrite(item: WriteItem): WriteItem {
  return { ...item, detail: WITHHELD };
}

/** The same reply, with caveats that name no namespace and say that it is restricted. */
export function redactCaveats<Reply extends { unseen: Caveats }>(reply: Reply): Reply {
  const notes = reply.unseen.map((note) =>
    note.code === 'namespaces' ? { ...note, message: 'Only some namespaces are watched.' } : note,
  );
  return { ...reply, unseen: [...notes, RESTRICTED] };
}
