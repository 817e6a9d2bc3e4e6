import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { encodingOf, type Json, messageOf, Problem, parseJson } from '@sexton/core';

/** An event can hold a list of objects. A file that is one JSON document must fit in a string. */
const MAX_LENGTH = { line: 32 * 1024 * 1024, document: 256 * 1024 * 1024 };

export interface AuditValue {
  readonly line: number;
  /** Undefined if it is not JSON. */
  readonly value: Json | undefined;
}

/** The JSON values of a file or of `-`, compressed or not: one a line, or a whole document as the clouds' commands print it. */
export async function* readAudit(path: string): AsyncGenerator<AuditValue> {
  let [number, documentLength] = [0, 0];
  let document: string[] | undefined;
  let hasBegun = false;
  try {
    for await (const line of linesOf(await textOf(path === '-' ? process.stdin : createReadStream(path)))) {
      number += 1;
      if (line.trim() === '' && !document) continue;
      if (!hasBegun && /^\s*[[{]\s*$/.test(line)) document = [];
      hasBegun = true;
      if (!document) {
        yield { line: number, value: parseLine(line) };
        continue;
      }
      document.push(line);
      documentLength += line.length;
      if (documentLength > MAX_LENGTH.document)
        throw new Problem(
          'input',
          `${path} is one JSON document of over 256 MB. Give one event a line, as "jq -c" does.`,
        );
    }
  } catch (error) {
    if (error instanceof Problem) throw error;
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw new Problem(
      'input',
      `Cannot read ${path}${number > 0 ? ` after line ${number}` : ''}: ${isMissing ? 'there is no such file' : messageOf(error)}.`,
    );
  }
  if (!document) return;
  const [first, whole] = [number - document.length + 1, parseJson(document.join('\n'))];
  if (whole !== undefined) yield { line: first, value: whole };
  else
    for (const [index, line] of document.entries())
      if (line.trim() !== '') yield { line: first + index, value: parseLine(line) };
}

/** CloudWatch's export to S3 puts a time before each event. */
function parseLine(line: string): Json | undefined {
  return parseJson(line.replace(/^\uFEFF?(\d\S* +(?=\{))?/, ''));
}

async function textOf(source: Readable): Promise<AsyncIterable<string>> {
  const [start, bytes] = await peek(source);
  if (start[0] === 0x1f && start[1] === 0x8b) return textOf(pipeline(bytes, createGunzip(), () => {}));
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

/** A line past the limit is cut short, and so counts as one that cannot be read. */
async function* linesOf(text: AsyncIterable<string>): AsyncGenerator<string> {
  let unfinished = '';
  for await (const chunk of text) {
    const [first = '', ...others] = chunk.split('\n');
    if (unfinished.length < MAX_LENGTH.line) unfinished += first;
    for (const next of others) {
      yield unfinished;
      unfinished = next;
    }
  }
  yield unfinished;
}
