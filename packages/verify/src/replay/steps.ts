import type { RecordSource } from '@sexton/engine';
import { pagesOf } from '@sexton/log';
import {
  DECIDER_VERSION,
  isRecordOf,
  type LogRecord,
  Problem,
  type RecordOf,
  tryDecodeRecord,
} from '@sexton/model';

/** The planner's steps. They are read ahead of the fold, as each decided at a basis that lies before its own record. */
export async function* stepsOf(
  source: RecordSource,
  after: number,
  upTo: number,
): AsyncGenerator<RecordOf<'step'>, null> {
  for await (const page of pagesOf(source, { type: 'step', after, upTo })) {
    for (const record of page.map(tryDecodeRecord)) {
      if (!record || !isRecordOf(record, 'step')) continue;
      requireKnownDecider(record);
      yield record;
    }
  }
  return null;
}

export function requireKnownDecider({ entry, position }: LogRecord): void {
  if (!('decider' in entry) || entry.decider <= DECIDER_VERSION) return;
  throw new Problem(
    'refused',
    `Record ${position} was decided by a newer Sexton. Upgrade this one to replay it.`,
  );
}
