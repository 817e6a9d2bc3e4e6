import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import type { Clock } from '@sexton/engine';
import { messageOf, Problem } from '@sexton/model';
import type { Queries } from '@sexton/protocol';
import { followTransitions, type TransitionsQuery } from '@sexton/queries';
import { HttpError } from './http-error.ts';

/** A heartbeat is sent this often, because proxies close connections that stay silent. */
const PAGES_PER_HEARTBEAT = 20;

/** Sends each change of a deletion's state as a server-sent event, until the client leaves or loses its right. */
export async function streamDeletions(
  authenticate: () => Promise<Queries>,
  filter: TransitionsQuery,
  clock: Clock,
  begin: () => ServerResponse,
): Promise<void> {
  // This runs before the stream starts, so that an invalid filter gets an HTTP error.
  const { position: head } = await (await authenticate()).transitions({ ...filter, after: undefined });
  const response = begin();
  const gone = new AbortController();
  response.once('close', () => gone.abort());
  const send = async (event: string, id: number, data: object): Promise<void> => {
    if (!response.write(`event: ${event}\nid: ${id}\ndata: ${JSON.stringify(data)}\n\n`))
      await once(response, 'drain', { signal: gone.signal });
  };

  let after = filter.after ?? head;
  let pagesAtHead = 0;
  try {
    const list: Queries['transitions'] = async (query) => (await authenticate()).transitions(query);
    const pages = followTransitions(list, { ...filter, after }, clock, gone.signal);
    for await (const { items, position, more, gap } of pages) {
      if (gap !== null) await send('gap', position, { message: gap });
      // A deletion whose actor was learned late has an older position, which must not move the event id back.
      for (const item of items) await send('deletion', Math.max(after, item.position), item);
      after = position;
      if (!more && pagesAtHead++ % PAGES_PER_HEARTBEAT === 0) await send('head', position, { position });
    }
  } catch (error) {
    if (response.destroyed) return;
    if (!(error instanceof Problem || error instanceof HttpError)) throw error;
    await send('error', after, {
      error: { code: error instanceof Problem ? error.kind : error.code, message: messageOf(error) },
    });
  } finally {
    response.end();
  }
}
