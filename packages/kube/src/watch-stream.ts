import type { IncomingMessage } from 'node:http';
import type { Expired, Watch, WatchEvent } from '@sexton/engine';
import { dig, digText, type Failure, isJsonObject, type Json } from '@sexton/model';
import { parseWithoutFieldSets } from './field-sets.ts';
import { LineReader, type StreamEnd } from './line-reader.ts';
import { failure, toFailure } from './reply.ts';

const MAX_EVENTS_PER_BATCH = 500;
/** How long after its time limit a watch may stay silent before its connection counts as dead. */
const DEADLINE_SLACK_MS = 5000;

type Ending = { readonly type: 'ended' } | Expired | Failure;

const ENDINGS: Readonly<Record<StreamEnd, Ending>> = {
  ended: { type: 'ended' },
  cut: failure('no-reply', 'The watch was cut off'),
  silent: failure('no-reply', 'The watch went silent, and the server did not end it on time'),
  'line-too-long': failure('malformed', 'A watch event is larger than 32 MB'),
};

/** Nothing is skipped: the first line that cannot be read ends the watch, after the events before it. */
export function toWatch(response: IncomingMessage, timeoutMs: number): Watch {
  const deadlineMs = performance.now() + timeoutMs;
  response.socket.setTimeout(0);
  const reader = new LineReader(response);
  let ending: Ending | undefined;

  /** Decodes and parses lazily. A whole batch of texts or objects would survive into V8's old generation. */
  function* eventsIn(lines: readonly Buffer[]): Generator<WatchEvent> {
    for (const line of lines) {
      const json = parseWithoutFieldSets(line);
      if (json === undefined && line.toString().trim() === '') continue;
      const event = toEvent(json);
      if (!('resourceVersion' in event)) {
        ending = event;
        return;
      }
      yield event;
    }
  }

  return {
    type: 'open',
    close: () => response.destroy(),
    async next() {
      while (!ending) {
        const silenceMs = Math.max(0, deadlineMs - performance.now()) + DEADLINE_SLACK_MS;
        const lines = await reader.take(MAX_EVENTS_PER_BATCH, silenceMs);
        if (typeof lines === 'string') return ENDINGS[lines];
        const events = eventsIn(lines);
        const first = events.next();
        if (!first.done) return { type: 'events', events: startingWith(first.value, events) };
      }
      return ending;
    },
  };
}

function* startingWith<T>(first: T, rest: Iterable<T>): Generator<T> {
  yield first;
  yield* rest;
}

function toEvent(event: Json | undefined): WatchEvent | Expired | Failure {
  const type = digText(event, 'type');
  const object = dig(event, 'object');
  if (type === 'ERROR') {
    const status = Number(dig(object, 'code') ?? 500);
    return status === 410
      ? { type: 'expired' }
      : toFailure({ status, json: object, retryAfterMs: undefined });
  }
  const resourceVersion = digText(object, 'metadata', 'resourceVersion');
  if (isJsonObject(object) && resourceVersion) {
    if (type === 'BOOKMARK') return { type: 'bookmark', resourceVersion };
    if (type === 'DELETED') return { type: 'deleted', object, resourceVersion };
    if (type === 'ADDED' || type === 'MODIFIED') return { type: 'changed', object, resourceVersion };
  }
  return failure('malformed', 'A watch event cannot be read');
}
