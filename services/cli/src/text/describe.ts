import { type BlastRadius, describeTrigger } from '@sexton/model';
import { fromRef, type ObjectRef } from '@sexton/queries';

export function describeRef(ref: ObjectRef): string {
  return describeTrigger(fromRef(ref));
}

export function describeRadius(radius: Pick<BlastRadius, 'kinds'> | null): string {
  const kinds = Object.entries(radius?.kinds ?? {}).sort(
    ([a, some], [b, more]) => more - some || (a < b ? -1 : 1),
  );
  return kinds.map(([kind, count]) => `${count} ${kind}`).join(', ');
}
