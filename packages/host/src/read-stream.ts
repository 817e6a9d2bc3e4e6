import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { encodingOf, messageOf, Problem } from '@sexton/model';

/** The lines of a file or of `-`, compressed or not. A line over the limit is truncated, and so fails to parse. */
export async function* readLines(path: string, maxLength: number): AsyncGenerator<string> {
  let unfinished = '';
  for await (const chunk of await readText(path)) {
    const [first = '', ...others] = chunk.split('\n');
    if (unfinished.length < maxLength) unfinished += first;
    for (const next of others) {
      yield unfinished.endsWith('\r') ? unfinished.slice(0, -1) : unfinished;
      unfinished = next;
    }
  }
  yield unfinished;
}

/** The text of a file or of `-`, compressed or not, a chunk at a time. */
export function readText(path: string): Promise<AsyncIterable<string>> {
  return textOf(path === '-' ? process.stdin : createReadStream(path));
}

async function textOf(source: Readable): Promise<AsyncIterable<string>> {
  const [start, bytes] = await peek(source);
  if (start[0] === 0x1f && start[1] === 0x8b)
    return textOf(pipeline(bytes, createGunzip({ chunkSize: 256 * 1024 }), () => {}));
  const decoder = new TextDecoder(encodingOf(start));
  return bytes.map((chunk: Buffer) => decoder.decode(chunk, { stream: true }));
}

/** A stream's first chunk, and the whole stream again. */
async function peek(source: Readable): Promise<[Buffer, Readable]> {
  const chunks: AsyncIterableIterator<Buffer> = source[Symbol.asyncIterator]();
  const start: Buffer = (await chunks.next()).value ?? Buffer.alloc(0);
  async function* again(): AsyncGenerator<Buffer> {
    yield start;
    yield* chunks;
  }
  return [start, Readable.from(again())];
}

/** All the bytes of a stream, or null if there are more than `maxBytes`. */
export async function readAtMost(stream: AsyncIterable<Buffer>, maxBytes: number): Promise<Buffer | null> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    bytes += chunk.length;
    if (bytes > maxBytes) return null;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Turns an error from reading `what` into a Problem. One that is a Problem already stays as it is. */
export function cannotRead(what: string, error: unknown, noun = 'file'): Problem {
  if (error instanceof Problem) return error;
  const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
  return new Problem(
    'input',
    `Cannot read ${what}: ${isMissing ? `there is no such ${noun}` : messageOf(error)}.`,
  );
}
