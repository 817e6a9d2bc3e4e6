import { systemClock } from '@sexton/host';
import { pagesOf } from '@sexton/log';
import { queriesOn } from '@sexton/protocol';
import { openStoreAt, parseStoreLocation } from '@sexton/store';
import type { Log } from './types/index.d.ts';

export type { RunOptions } from './types/index.d.ts';
export type { TestObject, TestOptions, TestResource } from './types/testing.d.ts';

/**
 * Opens a log for reading. Its public types are written by hand, so that they change only on purpose.
 * @public
 */
export async function openLog(location: string): Promise<Log> {
  // The process belongs to the caller, so it does not exit if the engine dies. Each later query fails instead.
  const store = await openStoreAt(parseStoreLocation(String(location)), 'existing', { onCrash: () => {} });
  const queries = queriesOn(store, systemClock);
  return {
    async *records({ after = 0, subject } = {}) {
      const { position: upTo } = await store.head();
      for await (const page of pagesOf(store, { after, upTo, subject, withBodies: true })) yield* page;
    },
    async *deletions(filter = {}) {
      let cursor: string | undefined;
      do {
        const { items, next } = await queries.deletions({ ...filter, cursor });
        yield* items;
        cursor = next ?? undefined;
      } while (cursor);
    },
    why: (object, { namespace } = {}) => queries.why({ object, namespace }),
    replay: (range = {}) => queries.replay(range),
    close: () => store.close(),
  };
}
