import type { Readable } from 'node:stream';

const NEWLINE = 0x0a;
/** Reading pauses when this much is buffered. TCP then slows the sender, so memory stays bounded. */
const READ_AHEAD_BYTES = 2 * 1024 * 1024;
/** etcd takes objects of 1.5 MB, which JSON escapes can make six times as long. */
const MAX_LINE_BYTES = 32 * 1024 * 1024;

export type StreamEnd = 'ended' | 'cut' | 'silent' | 'line-too-long';

/** Splits a stream into lines, with a bounded buffer. */
export class LineReader {
  readonly #stream: Readable;
  readonly #lines: Buffer[] = [];
  #waitingBytes = 0;
  #partial: Buffer[] = [];
  #partialBytes = 0;
  #end: StreamEnd | undefined;
  #wake: (() => void) | undefined;

  constructor(stream: Readable) {
    this.#stream = stream;
    stream.on('data', (chunk: Buffer) => this.#accept(chunk));
    stream.on('end', () => this.#finish(this.#partialBytes > 0 ? 'cut' : 'ended'));
    stream.on('close', () => this.#finish('cut'));
  }

  /** The lines that have arrived, or, once there are no more, how the stream ended. */
  async take(maxLines: number, silenceMs: number): Promise<Buffer[] | StreamEnd> {
    while (this.#lines.length === 0) {
      if (this.#end) return this.#end;
      const silence = setTimeout(() => this.#finish('silent'), silenceMs);
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      clearTimeout(silence);
    }
    const lines = this.#lines.splice(0, maxLines);
    for (const line of lines) this.#waitingBytes -= line.length + 1;
    if (this.#waitingBytes < READ_AHEAD_BYTES) this.#stream.resume();
    return lines;
  }

  #accept(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const last = chunk.subarray(start, end);
      const line = this.#partial.length === 0 ? last : Buffer.concat([...this.#partial, last]);
      this.#lines.push(line);
      this.#waitingBytes += line.length + 1;
      [this.#partial, this.#partialBytes, start] = [[], 0, end + 1];
    }
    if (start < chunk.length) this.#partial.push(chunk.subarray(start));
    this.#partialBytes += chunk.length - start;
    if (this.#partialBytes > MAX_LINE_BYTES) this.#finish('line-too-long');
    if (this.#waitingBytes >= READ_AHEAD_BYTES) this.#stream.pause();
    this.#wake?.();
  }

  #finish(end: StreamEnd): void {
    this.#end ??= end;
    if (end !== 'ended') this.#stream.destroy();
    this.#wake?.();
  }
}
