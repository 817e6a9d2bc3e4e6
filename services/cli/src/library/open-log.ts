import { pagesOf } from '@sexton/log';
import { queriesOn } from '@sexton/protocol';
import { locateStore, openStore } from '../wiring/open-store.ts';
import { systemClock } from '../wiring/runtime.ts';
import type { Log } from './index.d.ts';

/**
 * What `import … from 'kube-sexton'` gives. Its types are written out, so that they change only on purpose.
 * @public
 */
export async function openLog(location: string): Promise<Log> {
  // The terminal and the process are the caller's. If the engine dies, each later question fails.
  const host = { onProgress: () => {}, onCrash: () => {} };
  const store = await openStore(await locateStore({ store: String(location) }), 'visitor', host);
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
