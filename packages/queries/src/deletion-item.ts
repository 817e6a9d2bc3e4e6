import type { Row } from '@sexton/state';
import { z } from 'zod';
import { objectRef, toRef } from './object-ref.ts';

export const deletionItem = objectRef.extend({
  uid: z.string(),
  state: z.string(),
  reason: z.string(),
  detail: z.string(),
  rule: z.string().nullable(),
  at: z.string(),
  position: z.int(),
});
export type DeletionItem = z.infer<typeof deletionItem>;

export function toItem(
  row: Omit<Row<'deletions'>, 'state' | 'decision' | 'owedAt'> & { state: string },
): DeletionItem {
  const { uid, state, reason, detail, rule, at, position } = row;
  return { ...toRef(row), uid, state, reason, detail, rule, at, position };
}

export function isBySexton({ state, decision }: Row<'deletions'>): boolean {
  return ['deleted', 'presumed-deleted', 'terminating'].includes(state) && decision !== null;
}
