import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import type { Clock } from '@sexton/engine';
import { messageOf, Problem } from '@sexton/model';
import type { Queries } from '@sexton/protocol';
import { followTransitions, type TransitionsQuery, transitionsQuery } from '@sexton/queries';
import { z } from 'zod';
import { HttpError } from './http-error.ts';

/** A `head` is sent after this many quiet pages, because proxies close connections that stay silent. */
const PAGES_PER_HEARTBEAT = { deletions: 20, head: 10 };

export const eventsQuery = transitionsQuery.extend({
  only: z.literal('head').optional().describe('Send no deletion, and a `head` whenever the log has grown'),
});

interface ServerEvent {
  readonly event: string;
  readonly id: number;
  readonly data: object;
}

/** Sends server-sent events as the log grows, until the client leaves or loses its right. */
export async function streamEvents(
  authenticate: () => Promise<Queries>,
  { only, ...filter }: z.infer<typeof eventsQuery>,
  clock: Clock,
  begin: () => ServerResponse,
): Promise<void> {
  const list: Queries['transitions'] = async (query) => (await authenticate()).transitions(query);
  const readHead = (query: TransitionsQuery): ReturnType<typeof list> => list({ ...query, after: undefined });
  // This runs before the stream starts, so that an invalid filter gets an HTTP error.
  const { position: head } = await readHead(filter);
  const response = begin();
  const gone = new AbortController();
  response.once('close', () => gone.abort());
  let lastId = filter.after ?? head;
  const send = async ({ event, id, data }: ServerEvent): Promise<void> => {
    lastId = id;
    if (!response.write(`event: ${event}\nid: ${id}\ndata: ${JSON.stringify(data)}\n\n`))
      await once(response, 'drain', { signal: gone.signal });
  };

  const pages = followTransitions(only ? readHead : list, { ...filter, after: lastId }, clock, gone.signal);
  try {
    for await (const event of only ? headEvents(pages) : deletionEvents(pages, lastId)) await send(event);
  } catch (error) {
    if (response.destroyed) return;
    if (!(error instanceof Problem || error instanceof HttpError)) throw error;
    const code = error instanceof Problem ? error.kind : error.code;
    await send({ event: 'error', id: lastId, data: { error: { code, message: messageOf(error) } } });
  } finally {
    response.end();
  }
}

type Pages = ReturnType<typeof followTransitions>;

async function* deletionEvents(pages: Pages, start: number): AsyncGenerator<ServerEvent> {
  let [after, pagesAtHead] = [start, 0];
  for await (const { items, position, more, gap } of pages) {
    if (gap !== null) yield { event: 'gap', id: position, data: { message: gap } };
    // A deletion whose actor was learned late has an older position, which must not move the event id back.
    for (const item of items) yield { event: 'deletion', id: Math.max(after, item.position), data: item };
    after = position;
    if (!more && pagesAtHead++ % PAGES_PER_HEARTBEAT.deletions === 0) yield headEvent(position);
  }
}

async function* headEvents(pages: Pages): AsyncGenerator<ServerEvent> {
  let [last, quietPages] = [-1, 0];
  for await (const { position } of pages) {
    if (position === last && ++quietPages < PAGES_PER_HEARTBEAT.head) continue;
    [last, quietPages] = [position, 0];
    yield headEvent(position);
  }
}

function headEvent(position: number): ServerEvent {
  return { event: 'head', id: position, data: { position } };
}
