import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { type Answers, changesAfter, type DeletionsQuery } from '@sexton/audit';
import { type Clock, messageOf, Problem } from '@sexton/core';
import { Refusal } from './refusal.ts';

const POLL_MS = 500;
/** Proxies close a connection that is silent for much longer. */
const POLLS_PER_HEARTBEAT = 20;

/** Sends each change of a deletion's state as a server-sent event, until the client leaves or loses its right. */
export async function streamDeletions(
  admit: () => Promise<Answers>,
  filter: DeletionsQuery,
  clock: Clock,
  begin: () => ServerResponse,
): Promise<void> {
  // A bad filter is still answered as an error, and not as a stream.
  const { position: head } = await (await admit()).deletions({
    ...filter,
    after: Number.MAX_SAFE_INTEGER,
    limit: 1,
  });
  const response = begin();
  const gone = new AbortController();
  response.once('close', () => gone.abort());
  const send = async (event: string, id: number, data: object): Promise<void> => {
    if (!response.write(`event: ${event}\nid: ${id}\ndata: ${JSON.stringify(data)}\n\n`))
      await once(response, 'drain', { signal: gone.signal });
  };

  let after = Math.min(filter.after ?? head, head);
  try {
    for (let polls = 0; !response.destroyed; polls += 1, await clock.sleep(POLL_MS, gone.signal)) {
      const { items, position } = await changesAfter((await admit()).deletions, filter, after);
      for (const item of items) await send('deletion', item.position, item);
      after = position;
      if (polls % POLLS_PER_HEARTBEAT === 0) await send('head', position, { position });
    }
  } catch (error) {
    if (response.destroyed) return;
    if (!(error instanceof Problem || error instanceof Refusal)) throw error;
    await send('error', after, {
      error: { code: error instanceof Problem ? error.kind : error.code, message: messageOf(error) },
    });
  } finally {
    response.end();
  }
}
