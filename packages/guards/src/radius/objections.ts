import type { Objection } from '../objection.ts';
import type { MeasuredRadius } from './blast-radius.ts';

export function takesProtected({ kept }: MeasuredRadius): Objection | null {
  if (!kept) return null;
  const { item, cause } = kept;
  return {
    reason: 'takes-protected',
    object: item,
    cause,
    evidence: [{ role: item.list ? 'list' : 'dependent', position: item.position }],
    needsList: item.list !== undefined,
  };
}

export function unknownRadius({ failed, gap }: MeasuredRadius): Objection | null {
  const [first] = failed;
  if (!first) return gap ? { reason: 'blast-radius-unknown', gap } : null;
  const message = first.failure?.message ?? '';
  return {
    reason: 'blast-radius-unknown',
    gap: { type: 'list-failed', kind: first.kind, namespace: '', message, others: failed.length - 1 },
    evidence: [{ role: 'list', position: first.position }],
    needsList: true,
  };
}
