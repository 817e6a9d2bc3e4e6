import { type BlastRadius, describeTrigger } from '@sexton/model';
import { type FieldChange, fromRef, type ObjectRef } from '@sexton/queries';

export function describeRef(ref: ObjectRef): string {
  return describeTrigger(fromRef(ref));
}

export function describeRadius(radius: Pick<BlastRadius, 'kinds'> | null): string {
  const kinds = Object.entries(radius?.kinds ?? {}).sort(
    ([a, some], [b, more]) => more - some || (a < b ? -1 : 1),
  );
  return kinds.map(([kind, count]) => `${count} ${kind}`).join(', ');
}

export function describeField({ path, before, after, managers }: FieldChange): string {
  const change =
    before === null
      ? `set to ${after}`
      : after === null
        ? `removed, was ${before}`
        : before === after
          ? `may have changed: ${after}`
          : `${before} -> ${after}`;
  return `${path}: ${change}${managers.length > 0 ? `  (by ${managers.join(' or ')})` : ''}`;
}
