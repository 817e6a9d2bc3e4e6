import {
  damagedExport,
  type ExportFile,
  type ExportHeader,
  messageOf,
  Problem,
  readExport,
} from '@sexton/core';
import { readLines } from './read-lines.ts';

/** The longest line is a teardown's plan, or a part of a snapshot. */
const MAX_LINE_LENGTH = 256 * 1024 * 1024;

export function openExportFile(path: string, name = path): Promise<ExportFile> {
  async function* lines(): AsyncGenerator<string> {
    try {
      yield* readLines(path, MAX_LINE_LENGTH);
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException;
      if (code.startsWith('Z_')) throw damagedExport(name, `It cannot be decompressed: ${messageOf(error)}.`);
      throw new Problem(
        'input',
        `Cannot read ${name}: ${code === 'ENOENT' ? 'there is no such file' : messageOf(error)}.`,
      );
    }
  }
  return readExport(name, lines());
}

/** Reads a file through, to see that it is whole. */
export async function checkExportFile(
  path: string,
  name?: string,
): Promise<ExportHeader & { records: number }> {
  const { header, shipments } = await openExportFile(path, name);
  let records = 0;
  for await (const shipment of shipments) records += shipment.records.length;
  return { ...header, records };
}
