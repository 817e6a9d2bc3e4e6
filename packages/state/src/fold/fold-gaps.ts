import { elapsedMs, type Instant, type LogRecord } from '@sexton/model';
import type { Row } from '../tables/tables.ts';
import { type Tables, updateRow, WHOLE } from '../tables/view.ts';

/** A break in the watch that is no longer than this is not reported as a gap. */
const MIN_GAP_MS = 5000;

export function isGap(since: Instant, until: Instant): boolean {
  return elapsedMs(since, until) > MIN_GAP_MS;
}

/** Notes a gap that ends with this record. A restore has no length, and always counts. */
export function closeGap(
  tables: Tables,
  { position, at }: LogRecord,
  gap: Pick<Row<'gaps'>, 'code' | 'kind' | 'since'>,
): void {
  if (gap.code !== 'restored' && !isGap(gap.since, at)) return;
  tables.set('gaps', String(position), [{ position, ...gap, at }]);
  if (gap.kind === null) updateRow(tables, 'cluster', WHOLE, { gapEndedAt: at, gapEndedPosition: position });
}
