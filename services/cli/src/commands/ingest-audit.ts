import { MAX_INGESTED, sift } from '@sexton/audit';
import type { DeleteRequest } from '@sexton/core';
import type { SourceFlags } from '../flags.ts';
import { counted, print } from '../text/output.ts';
import { readAudit } from '../wiring/read-audit.ts';
import { withAnswers } from '../wiring/with-answers.ts';

const MAX_PLACES = 5;
/** A pipe that stays open, as from `tail -f`, is recorded at least this often while it has events. */
const FLUSH_MS = 1000;

export async function ingestAudit(flags: SourceFlags, paths: readonly string[]): Promise<number> {
  const totals = { recorded: 0, duplicates: 0, ignored: 0, unreadable: 0, unreadableAt: [] as string[] };
  await withAnswers(flags, async (sexton) => {
    const waiting: DeleteRequest[] = [];
    let flushedAtMs = performance.now();
    const flush = async (): Promise<void> => {
      while (waiting.length > 0) {
        const { recorded, duplicates } = await sexton.ingest(waiting.splice(0, MAX_INGESTED));
        totals.recorded += recorded;
        totals.duplicates += duplicates;
      }
      flushedAtMs = performance.now();
    };
    try {
      for (const path of paths) {
        for await (const { line, value } of readAudit(path)) {
          const { requests, ignored, unreadable } = sift(value);
          for (const request of requests) waiting.push(request);
          totals.ignored += ignored;
          totals.unreadable += unreadable;
          if (unreadable > 0 && totals.unreadableAt.length < MAX_PLACES)
            totals.unreadableAt.push(`${path === '-' ? '<stdin>' : path}:${line}`);
          if (waiting.length >= MAX_INGESTED || performance.now() - flushedAtMs > FLUSH_MS) await flush();
        }
      }
    } finally {
      // What came before the cut in a file is as good as any.
      await flush();
    }
  });

  const { recorded, duplicates, ignored, unreadable, unreadableAt } = totals;
  const isWrongFile = unreadable > 0 && recorded + duplicates + ignored === 0;
  print(flags, totals, () => [
    `Recorded ${counted(recorded, 'request')} to delete. The log had ${duplicates} already, and ${counted(ignored, 'event')} deleted nothing.`,
    ...(unreadable > 0
      ? [
          `Skipped ${counted(unreadable, 'entry', 'entries')} that could not be read as an audit event, first at ${unreadableAt.join(', ')}.`,
        ]
      : []),
  ]);
  return isWrongFile ? 2 : 0;
}
