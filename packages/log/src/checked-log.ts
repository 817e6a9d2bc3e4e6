import type { LogSource, OnProgress, RecordSource } from '@sexton/engine';
import {
  type ChainBreak,
  checkEnd,
  checkLink,
  decodeRecord,
  EMPTY_HEAD,
  type Head,
  type LogRecord,
  Problem,
} from '@sexton/model';
import { fold, type Tables } from '@sexton/state';
import { lastPruning, type Partition, readSnapshot, requireSamePruning } from './cut-snapshot.ts';
import { pagesOf } from './paging.ts';

/** Some rows of the snapshot, or some of the records that follow it. */
export interface LogPage {
  readonly partitions: readonly Partition[];
  readonly records: readonly LogRecord[];
}

/** The chain is broken. Nothing is ever built on such a log; only replay reads on. */
export class BrokenLog extends Problem {
  readonly damage: string;

  constructor({ message }: ChainBreak) {
    super('refused', `${message} Nothing was changed. Run "sexton replay" for the whole damage.`);
    this.damage = message;
  }
}

/** The log from its start or its snapshot up to one record, checked as it goes. */
export async function* checkedLog(
  source: LogSource,
  end: Head,
  onProgress?: OnProgress,
): AsyncGenerator<LogPage> {
  const pruning = await lastPruning(source);
  const refuse = async (chainBreak: ChainBreak): Promise<never> => {
    await requireSamePruning(source, pruning);
    throw new BrokenLog(chainBreak);
  };
  for await (const found of pruning ? readSnapshot(source, pruning) : [])
    yield Array.isArray(found) ? { partitions: found, records: [] } : await refuse(found);

  const start: Head = pruning?.entry.cut ?? EMPTY_HEAD;
  let previous = start;
  for await (const page of pagesOf(source, { after: start.position, upTo: end.position, withBodies: true })) {
    for (const record of page) {
      const chainBreak = checkLink(previous, record);
      if (chainBreak) await refuse(chainBreak);
      previous = record;
    }
    yield { partitions: [], records: page.map(decodeRecord) };
    onProgress?.('Folding the log', previous.position - start.position, end.position - start.position);
  }
  const chainBreak = checkEnd(previous, end);
  if (chainBreak) await refuse(chainBreak);
}

/** Call it before reading the head, so that an append in between cannot make it greater than the head. */
export async function lastPositionOf(source: RecordSource): Promise<number> {
  return (await source.records({ descending: true, limit: 1 }))[0]?.position ?? 0;
}

export function foldPage(tables: Tables, { partitions, records }: LogPage): void {
  for (const { table, key, rows, isAddition } of partitions)
    tables.set(table, key, isAddition ? [...tables.rows(table, key), ...rows] : rows);
  for (const record of records) fold(tables, record);
}
