import {
  type ChainBreak,
  checkEnd,
  checkLink,
  decodeRecord,
  EMPTY_HEAD,
  type Head,
  type LogRecord,
  Problem,
  pagesOf,
  type RecordSource,
} from '@sexton/core';

/** The whole log in pages, for a rebuild. Projections are never made from a broken chain. */
export async function* verifiedLog(source: RecordSource, head: Head): AsyncGenerator<LogRecord[]> {
  let previous = EMPTY_HEAD;
  for await (const page of pagesOf(source, { upTo: head.position, withBodies: true })) {
    for (const record of page) {
      refuse(checkLink(previous, record));
      previous = record;
    }
    yield page.map(decodeRecord);
  }
  refuse(checkEnd(previous, head));
}

function refuse(chainBreak: ChainBreak | null): void {
  if (!chainBreak) return;
  throw new Problem(
    'refused',
    `${chainBreak.message} Nothing was rebuilt. Run "sexton replay" for the whole damage.`,
  );
}
