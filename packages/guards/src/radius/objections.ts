import { describeObject, type Evidence, type Objection } from '@sexton/model';
import type { MeasuredRadius } from './blast-radius.ts';

export function takesProtected({ casualty }: MeasuredRadius): Objection | null {
  if (!casualty) return null;
  const { member, why, position, scope } = casualty;
  return {
    reason: 'takes-protected',
    detail: `Deleting it would take ${describeObject(member)} with it, which ${why}. If that is to go too, lift its protection.`,
    evidence: [{ role: scope ? 'list' : 'dependent', position }],
    needsList: scope !== undefined,
  };
}

export function unknownRadius({ failed, obstacle }: MeasuredRadius): Objection | null {
  const [first] = failed;
  if (!first && !obstacle) return null;
  const others = failed.length > 1 ? ` and ${failed.length - 1} more` : '';
  const cause = first
    ? `Listing ${first.kind}${others} fails: ${first.failure?.message} Lift the cause, or name what Sexton should do without in --skip-lists.`
    : obstacle;
  const evidence: Evidence[] = first ? [{ role: 'list', position: first.position }] : [];
  return {
    reason: 'blast-radius-unknown',
    detail: `Sexton cannot tell what would go with it. ${cause}`,
    evidence,
    needsList: first !== undefined,
  };
}
