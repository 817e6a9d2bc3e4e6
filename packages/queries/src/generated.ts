import type { Clock, StoreReader } from '@sexton/engine';
import { FINALIZER_SLOT, statusSlotOf } from '@sexton/model';
import { attemptIn, type Row, type View, writeState } from '@sexton/state';
import { z } from 'zod';
import { caveatsOf, unseen } from './caveats.ts';
import { readCommittedWithStatus } from './log-status.ts';
import { objectRef, toRef } from './object-ref.ts';
import { pageOf, parseChoices } from './paging.ts';
import { paged, textParameter } from './parameters.ts';

const text = z.string();

/** A downstream that a rule wants, or a trigger's finalizer or status, or a rule that has stopped at a trigger. */
export const writeItem = objectRef.extend({
  subject: z.enum(['downstream', 'finalizer', 'rule', 'status']),
  trigger: objectRef,
  rule: text,
  state: text,
  verb: text.nullable(),
  reason: text,
  detail: text,
  at: text,
  position: z.int(),
});
export type WriteItem = z.infer<typeof writeItem>;

export const generatedPage = z.object({ items: z.array(writeItem), next: text.nullable(), unseen });
export type GeneratedPage = z.infer<typeof generatedPage>;

export const generatedQuery = z.object({
  rule: textParameter,
  namespace: textParameter,
  state: textParameter,
  ...paged,
});
export type GeneratedQuery = z.infer<typeof generatedQuery>;

/** What the GenerateRules want, and how each thing stands, the latest decision first. */
export function listGenerated(
  store: StoreReader,
  clock: Clock,
  query: GeneratedQuery,
): Promise<GeneratedPage> {
  const { rule, namespace, state } = query;
  return readCommittedWithStatus(store, clock, async (snapshot, logStatus) => {
    const states = state === undefined ? undefined : { in: parseChoices('state', state, writeState.options) };
    const { rows, next } = await pageOf(
      query,
      (below, limit) =>
        snapshot.select('writes', {
          where: { rule, namespace, state: states, decision: below },
          orderBy: 'decision',
          descending: true,
          limit,
        }),
      (row) => row.decision,
    );
    const items = await snapshot.evaluate((view) => rows.map((row) => toWriteItem(view, row)));
    return { items, next, unseen: caveatsOf(logStatus) };
  });
}

const SUBJECTS = [
  ['finalizer', () => FINALIZER_SLOT],
  ['rule', (rule: string) => rule],
  ['status', statusSlotOf],
] as const;

export function toWriteItem(view: View, row: Row<'writes'>): WriteItem {
  const { uid, slot, rule, state, verb, at } = row;
  const attempt = state === 'failing' ? attemptIn(view, uid, slot) : undefined;
  return {
    ...toRef(row.target),
    subject: SUBJECTS.find(([, slotOf]) => slotOf(rule) === slot)?.[0] ?? 'downstream',
    trigger: toRef(row.trigger),
    rule,
    state,
    verb,
    reason: attempt?.failure ?? row.reason,
    detail: attempt?.message ?? row.detail,
    at,
    position: row.decision,
  };
}
