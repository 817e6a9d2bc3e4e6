import type { Clock, StoreReader } from '@sexton/engine';
import { z } from 'zod';
import { caveatsOf, unseen } from './caveats.ts';
import { readCommittedWithStatus } from './log-status.ts';
import { objectRef, toRef } from './object-ref.ts';
import { pageOf } from './paging.ts';
import { paged, textParameter } from './parameters.ts';
import { findKind } from './why/find-object.ts';

export const searchQuery = z.object({
  name: z.string().max(2000).describe('A part of the name'),
  kind: textParameter,
  namespace: textParameter,
  ...paged,
});
export type SearchQuery = z.infer<typeof searchQuery>;

export const searchPage = z.object({
  /** The latest to change comes first. `position` is the record of its last version. */
  items: z.array(objectRef.extend({ uid: z.string(), goneAt: z.string().nullable(), position: z.int() })),
  next: z.string().nullable(),
  unseen,
});
export type SearchPage = z.infer<typeof searchPage>;

/** The objects with some text in their names, whether they are there or gone. */
export function searchObjects(store: StoreReader, clock: Clock, query: SearchQuery): Promise<SearchPage> {
  return readCommittedWithStatus(store, clock, async (snapshot, logStatus) => {
    const kind = query.kind === undefined ? undefined : await findKind(snapshot, query.kind);
    // As with kubectl, a namespace means nothing to a cluster-scoped kind.
    const namespace = query.namespace === undefined ? undefined : { in: [query.namespace, ''] };
    const where = { kind, namespace, name: { contains: query.name } };
    const { rows, next } = await pageOf(
      query,
      (position, limit) =>
        snapshot.select('objects', {
          where: { ...where, position },
          orderBy: 'position',
          descending: true,
          limit,
        }),
      ({ position }) => position,
    );
    return {
      items: rows.map((row) => ({ ...toRef(row), uid: row.uid, goneAt: row.goneAt, position: row.position })),
      next,
      unseen: caveatsOf(logStatus, kind, ''),
    };
  });
}
