import { finished } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import type { OnProgress } from '@sexton/engine';
import { damagedExport, type ExportFile, type ExportHeader, readExport } from '@sexton/log';
import { dig, messageOf, parseJson } from '@sexton/model';
import { cannotRead, readLines } from './read-stream.ts';

/** The longest line is a teardown's plan, or a part of a snapshot. */
const MAX_LINE_LENGTH = 256 * 1024 * 1024;

const MAX_LAST_LINE_LENGTH = 4096;

/** Opens an exported file. `activity` is the label under which progress is reported. */
export async function openExportFile(
  path: string,
  name: string,
  activity: string,
  onProgress?: OnProgress,
): Promise<ExportFile> {
  async function* lines(): AsyncGenerator<string> {
    try {
      yield* readLines(path, MAX_LINE_LENGTH);
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException;
      if (code.startsWith('Z_')) throw damagedExport(name, `It cannot be decompressed: ${messageOf(error)}.`);
      throw cannotRead(name, error);
    }
  }
  const file = await readExport(name, lines());
  async function* chunks(): ExportFile['chunks'] {
    for await (const chunk of file.chunks) {
      yield chunk;
      onProgress?.(activity, chunk.records.at(-1)?.position ?? 0, file.header.head.position);
    }
  }
  return { ...file, chunks: chunks() };
}

/** Reads a whole file, to check that it is intact. */
export async function checkExportFile(
  path: string,
  name: string,
  onProgress?: OnProgress,
): Promise<ExportHeader & { records: number; damage: string | null }> {
  const { header, chunks } = await openExportFile(path, name, 'Checking the file', onProgress);
  let [records, damage] = [0, null as string | null];
  for await (const chunk of chunks) {
    records += chunk.records.length;
    damage = chunk.damage ?? null;
  }
  return { ...header, records, damage };
}

/** Passes an export's bytes through, and reports any damage that its last line names. A pipe cannot be reread. */
export async function* reportingDamage(
  bytes: AsyncIterable<Uint8Array>,
  onDamage: (damage: string) => void,
): AsyncGenerator<Uint8Array> {
  let tail = '';
  const text = createGunzip().on('data', (chunk: Buffer) => {
    tail = (tail + chunk.subarray(-MAX_LAST_LINE_LENGTH)).slice(-MAX_LAST_LINE_LENGTH);
  });
  // Decompression errors are ignored here. They are reported when the file is read.
  const ended = finished(text).catch(() => {});
  for await (const chunk of bytes) {
    await Promise.race([ended, new Promise((written) => text.write(chunk, written))]);
    yield chunk;
  }
  text.end();
  await ended;
  const damage = dig(parseJson(tail.trimEnd().split('\n').at(-1) ?? ''), 'damage');
  if (typeof damage === 'string') onDamage(damage);
}
