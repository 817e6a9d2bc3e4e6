import { type OnProgress, type Store, termLeaseOf } from '@sexton/engine';
import { BrokenLog, brokenLogIn, checkedLog, type ExportFile, foldPage } from '@sexton/log';
import { checkPastHead, Problem, type Writer } from '@sexton/model';
import { BodilessTables } from '@sexton/state';
import { memorySnapshot } from '../memory/memory-snapshot.ts';
import { PackedLog } from './packed-log.ts';

/**
 * An exported file as a store that can only be read. All of it is checked and folded first.
 * If its log is broken, the records can still be read, for `replay` to report on, but the projections cannot.
 */
export async function openExportedStore(
  { name, header: { head, exportedAt, terms }, chunks }: ExportFile,
  writer: Writer,
  onProgress?: OnProgress,
): Promise<Store> {
  const [log, parts] = [new PackedLog(), [] as string[]];
  let last = 0;
  for await (const chunk of chunks) {
    parts.push(...chunk.parts);
    for (const record of chunk.records) log.add(record);
    last = chunk.records.at(-1)?.position ?? last;
  }

  const tables = new BodilessTables((position) => log.bodyAt(position));
  const refuse = async (): Promise<never> => {
    throw new Problem(
      'input',
      `${name} is an exported file, which can only be read. "sexton import" makes a store of it.`,
    );
  };
  let failure: Problem | undefined;
  const store: Store = {
    id: head.hash,
    writer,
    exportedAt,
    head: async () => head,
    records: (query) => log.records(query),
    snapshotPart: async (index) => parts[index] ?? null,
    read: (use) => (failure ? Promise.reject(failure) : use(memorySnapshot(tables, head, log, []))),
    readCommitted: (use) => store.read(use),
    isLeased: async (lease) => terms.some((term) => termLeaseOf(term) === lease),
    writeFault: async () => null,
    onAppend: () => () => {},
    lease: async () => null,
    append: refuse,
    rebuild: refuse,
    truncate: refuse,
    load: refuse,
    close: async () => {},
  };
  try {
    const chainBreak = checkPastHead(last, head);
    if (chainBreak) throw new BrokenLog(chainBreak);
    for await (const page of checkedLog(store, head, onProgress)) foldPage(tables, page);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    failure = error instanceof BrokenLog ? brokenLogIn(name, error.damage) : error;
  }
  return store;
}
