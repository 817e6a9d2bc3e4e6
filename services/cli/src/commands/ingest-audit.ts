import { type Controls, MAX_INGESTED } from '@sexton/controls';
import { TaskGroup, untilAborted } from '@sexton/engine';
import { stopSignal, systemClock } from '@sexton/host';
import { type DeleteRequest, Problem } from '@sexton/model';
import { extractDeletes } from '@sexton/queries';
import pLimit from 'p-limit';
import type { SourceFlags } from '../flags.ts';
import { readAudit } from '../input/read-audit.ts';
import { type Block, counted, print, printNotes } from '../text/output.ts';
import { withQueries } from '../wiring/with-queries.ts';

const MAX_PLACES = 5;
/** Requests are also recorded on a timer, since a pipe such as `tail -f` can stay open for hours. */
const FLUSH_MS = 1000;

class Totals {
  recorded = 0;
  duplicates = 0;
  ignored = 0;
  unreadable = 0;
  readonly unreadableAt: string[] = [];
  /** One for each file that could not be read to its end. */
  readonly errors: string[] = [];
}

export async function ingestAudit(flags: SourceFlags, paths: readonly string[]): Promise<number> {
  const totals = new Totals();
  await withQueries(flags, (controls) => ingestAll(controls, paths, totals));
  const isWrongFile = totals.unreadable > 0 && totals.recorded + totals.duplicates + totals.ignored === 0;
  print(flags, { ...totals }, () => render(totals, isWrongFile));
  printNotes(totals.errors.map((error) => `sexton: ${error}`));
  return isWrongFile || totals.errors.length > 0 ? 2 : 0;
}

/** Whatever has been read is recorded, however the reading ends. */
async function ingestAll(controls: Controls, paths: readonly string[], totals: Totals): Promise<void> {
  const waiting: DeleteRequest[] = [];
  const oneAtATime = pLimit(1);
  const flush = (): Promise<void> =>
    oneAtATime(async () => {
      while (waiting.length > 0) {
        const { recorded, duplicates } = await controls.ingest(waiting.splice(0, MAX_INGESTED));
        totals.recorded += recorded;
        totals.duplicates += duplicates;
      }
    });
  const read = async (path: string, signal: AbortSignal): Promise<void> => {
    try {
      for await (const { line, value } of readAudit(path)) {
        if (signal.aborted) return;
        const { requests, ignored, unreadable } = extractDeletes(value);
        for (const request of requests) waiting.push(request);
        totals.ignored += ignored;
        totals.unreadable += unreadable;
        if (unreadable > 0 && totals.unreadableAt.length < MAX_PLACES)
          totals.unreadableAt.push(`${path === '-' ? '<stdin>' : path}:${line}`);
        if (waiting.length >= MAX_INGESTED) await flush();
      }
    } catch (error) {
      if (!(error instanceof Problem && error.kind === 'input')) throw error;
      totals.errors.push(error.message);
    }
  };

  const tasks = new TaskGroup(stopSignal());
  tasks.spawn(async (signal) => {
    for (const path of paths) await Promise.race([read(path, signal), untilAborted(signal)]);
    tasks.stop();
  });
  tasks.spawn(async (signal) => {
    for (; !signal.aborted; await systemClock.sleep(FLUSH_MS, signal)) await flush();
  });
  await tasks.join();
  await flush();
}

function render(totals: Totals, isWrongFile: boolean): Block {
  const { recorded, duplicates, ignored, unreadable, unreadableAt } = totals;
  return [
    `Recorded ${counted(recorded, 'request')} to delete. The log had ${duplicates} already, and ${counted(ignored, 'event')} deleted nothing.`,
    unreadable > 0 &&
      `Skipped ${counted(unreadable, 'entry', 'entries')} that could not be read as an audit event, first at ${unreadableAt.join(', ')}.`,
    isWrongFile && 'It takes audit events as JSON, from the API server, EKS, GKE or AKS.',
  ];
}
