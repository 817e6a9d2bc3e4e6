import { EventSourceParserStream } from 'eventsource-parser/stream';
import { send } from './ask.ts';
import { delay } from './delay.ts';

/** The server sends something every 5 s. */
const SILENCE_MS = 9000;
const RECONNECT_MS = 2000;

/**
 * Follows the event stream until the signal aborts. It reports the position of the log's head when that moves,
 * and every few seconds anyway. It reports null each time that the stream is lost or cannot be had, as behind a
 * proxy that buffers it: anything may have changed then.
 */
export async function followHead(
  report: (position: number | null) => void,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    const silent = new AbortController();
    const startTimer = (): number => window.setTimeout(() => silent.abort(), SILENCE_MS);
    let timer = startTimer();
    // A browser's own EventSource cannot send a token.
    const response = await send('events', { only: 'head' }, AbortSignal.any([signal, silent.signal]));
    const sink = new WritableStream<{ event?: string | undefined; id?: string | undefined }>({
      write({ event, id }) {
        clearTimeout(timer);
        timer = startTimer();
        if (event === 'head') report(Number(id));
      },
    });
    await response?.body
      ?.pipeThrough(new TextDecoderStream())
      .pipeThrough(new EventSourceParserStream())
      .pipeTo(sink)
      .catch(() => {});
    clearTimeout(timer);
    if (signal.aborted) return;
    report(null);
    await delay(RECONNECT_MS);
  }
}
