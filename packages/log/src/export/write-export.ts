import { createHash } from 'node:crypto';
import { type OnProgress, type StoreReader, termLeaseOf } from '@sexton/engine';
import {
  type ChainBreak,
  checkEnd,
  checkLink,
  checkPastHead,
  EMPTY_HEAD,
  type Head,
  type Instant,
  Problem,
} from '@sexton/model';
import { lastPositionOf } from '../checked-log.ts';
import { lastPruning, readSnapshot, requireSamePruning } from '../cut-snapshot.ts';
import { pagesOf } from '../paging.ts';
import { EXPORT_FORMAT, EXPORT_VERSION, type ExportHeader } from './format.ts';

/**
 * A store's log as the text of an exported file, a page at a time. It holds up no append.
 * A broken log is copied as it is, since that is when it is needed as evidence. The last line then names the first break.
 */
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
  const lastPosition = await lastPositionOf(store);
  const { head, terms } = await headAndLivingTerms(store);
  const exportedAt = store.exportedAt ?? now;
  const header: ExportHeader = {
    format: EXPORT_FORMAT,
    version: EXPORT_VERSION,
    build,
    exportedAt,
    head,
    terms,
  };
  yield linesOf([header]);

  // A part that is missing keeps its place. Those that no record vouches for any longer go along too.
  for (let index = 0; ; index += 1) {
    const part = await store.snapshotPart(index);
    if (part === null && index >= (pruning?.entry.snapshot.parts.length ?? 0)) break;
    yield linesOf([{ part: part ?? '' }]);
  }
  let chainBreak: ChainBreak | null = null;
  for await (const found of pruning ? readSnapshot(store, pruning) : [])
    if (!Array.isArray(found)) chainBreak ??= found;

  const cut: Head = pruning?.entry.cut ?? EMPTY_HEAD;
  let previous = cut;
  const upTo = Math.max(head.position, lastPosition);
  for await (const page of pagesOf(store, { upTo, withBodies: true })) {
    for (const record of page) {
      if (record.position <= cut.position || record.position > head.position) continue;
      chainBreak ??= checkLink(previous, record);
      previous = record;
    }
    yield linesOf(page);
    onProgress?.('Exporting', previous.position - cut.position, head.position - cut.position);
  }
  await requireSamePruning(store, pruning);
  chainBreak ??= checkPastHead(lastPosition, head) ?? checkEnd(previous, head);
  yield `${JSON.stringify({ sha256: digest.digest('hex'), damage: chainBreak?.message })}\n`;
}

async function headAndLivingTerms(store: StoreReader): Promise<Pick<ExportHeader, 'head' | 'terms'>> {
  try {
    const [head, leaders] = await store.read(
      async (snapshot) => [snapshot.head, await snapshot.select('leaders')] as const,
    );
    const terms: number[] = [];
    for (const { term } of leaders) if (await store.isLeased(termLeaseOf(term))) terms.push(term);
    return { head, terms };
  } catch (error) {
    // The projections are damaged or gone, so no leader can be at work. The log does not need them.
    if (error instanceof Problem && error.kind === 'refused') return { head: await store.head(), terms: [] };
    throw error;
  }
}
