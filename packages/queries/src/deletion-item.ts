import { splitKind } from '@sexton/model';
import type { Row } from '@sexton/state';
import { z } from 'zod';

export const deletionItem = z.object({
  uid: z.string(),
  group: z.string(),
  kind: z.string(),
  namespace: z.string(),
  name: z.string(),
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
  const { uid, namespace, name, state, reason, detail, rule, at, position } = row;
  const { name: kind, group } = splitKind(row.kind);
  return { uid, group, kind, namespace, name, state, reason, detail, rule, at, position };
}
