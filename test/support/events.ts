import { onTestFinished } from 'vitest';

/** Follows an event stream until the test ends. */
export async function openEvents(url, headers = {}) {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const reply = await fetch(url, { headers, signal: stop.signal });
  const chunks = [];
  reply.body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (chunk) => void chunks.push(chunk) }))
    .catch(() => {});
  return { status: reply.status, text: () => chunks.join('') };
}
