import { createHash } from 'node:crypto';
import { type ChainBreak, checkEnd, checkLink, EMPTY_HEAD, type Head } from '../log/chain.ts';
import type { OnProgress } from '../ports/runtime.ts';
import type { StoreReader } from '../ports/store.ts';
import { lastPruning, requireSamePruning } from '../retention/cut-snapshot.ts';
import { BrokenLog } from '../retention/sound-log.ts';
import { termLeaseOf } from '../routines/lead.ts';
import { pagesOf } from '../routines/paging.ts';
import type { Instant } from '../time/instant.ts';
import { EXPORT_FORMAT, EXPORT_VERSION, type ExportHeader } from './format.ts';

/** A store's log as the text of an exported file, a page at a time. It holds up no append. */
export async function* writeExport(
  store: StoreReader,
  build: string,
  now: Instant,
  onProgress?: OnProgress,
): AsyncGenerator<string> {
  const digest = createHash('sha256');
  const linesOf = (values: readonly object[]): string => {
    const text = values.map((value) => `${JSON.stringify(value)}\n`).join('');
    digest.update(text);
    return text;
  };
  const pruning = await lastPruning(store);
  const [head, leaders] = await store.read(
    async (snapshot) => [snapshot.head, await snapshot.select('leaders')] as const,
  );
  const terms: number[] = [];
  for (const { term } of leaders) if (await store.isLeased(termLeaseOf(term))) terms.push(term);
  const header: ExportHeader = {
    format: EXPORT_FORMAT,
    version: EXPORT_VERSION,
    build,
    exportedAt: store.exportedAt ?? now,
    head,
    terms,
  };
  yield linesOf([header]);

  for (const index of pruning?.entry.snapshot.parts.keys() ?? [])
    yield linesOf([{ part: (await store.snapshotPart(index)) ?? '' }]);
  const cut: Head = pruning?.entry.cut ?? EMPTY_HEAD;
  let [previous, chainBreak] = [cut, null as ChainBreak | null];
  for await (const page of pagesOf(store, { upTo: head.position, withBodies: true })) {
    for (const record of page.filter(({ position }) => position > cut.position)) {
      chainBreak ??= checkLink(previous, record);
      previous = record;
    }
    if (chainBreak) break;
    yield linesOf(page);
    onProgress?.('Exporting', previous.position - cut.position, head.position - cut.position);
  }
  await requireSamePruning(store, pruning);
  chainBreak ??= checkEnd(previous, head);
  if (chainBreak) throw new BrokenLog(chainBreak);
  yield `${JSON.stringify({ sha256: digest.digest('hex') })}\n`;
}
