import { createHash } from 'node:crypto';
import type { LogChunk } from '@sexton/engine';
import {
  dig,
  MAX_RECORD_DEPTH,
  nestsDeeperThan,
  Problem,
  parseJson,
  type StoredRecord,
  storedRecord,
} from '@sexton/model';
import {
  EXPORT_FORMAT,
  EXPORT_VERSION,
  type ExportHeader,
  exportHeader,
  lastLine,
  partLine,
} from './format.ts';

const MAX_CHUNK = { lines: 1000, length: 8 * 1024 * 1024 };

export interface ExportFile {
  readonly name: string;
  readonly header: ExportHeader;
  /** It throws, at the latest at its end, if the file was cut or altered. The last has the `damage` that the export noted. */
  readonly chunks: AsyncIterable<LogChunk & { readonly damage?: string | undefined }>;
}

export function damagedExport(name: string, damage: string): Problem {
  return new Problem('refused', `${name} has been cut short or altered, and cannot be used. ${damage}`);
}

/** The file is whole, and the log in it is not. */
export function brokenLogIn(name: string, damage: string): Problem {
  return new Problem(
    'refused',
    `The log in ${name} is broken. ${damage} Only "sexton replay" and "sexton export" take such a file.`,
  );
}

export async function readExport(name: string, lines: AsyncGenerator<string>): Promise<ExportFile> {
  const first: string = (await lines.next()).value ?? '';
  const json = parseJson(first);
  if (dig(json, 'format') !== EXPORT_FORMAT)
    throw new Problem('input', `${name} is not a file that "sexton export" wrote.`);
  if (Number(dig(json, 'version')) > EXPORT_VERSION)
    throw new Problem('refused', `${name} was exported by a newer Sexton. Upgrade this one.`);
  const { data: header } = exportHeader.safeParse(json);
  if (!header) throw damagedExport(name, 'Its first line cannot be read.');
  return { name, header, chunks: chunksOf(name, first, lines) };
}

async function* chunksOf(name: string, first: string, lines: AsyncIterable<string>): ExportFile['chunks'] {
  const digest = createHash('sha256').update(`${first}\n`);
  let [parts, records, length] = [[] as string[], [] as StoredRecord[], 0];
  let [number, lastPosition] = [1, 0];
  let ending: { sha256: string; damage?: string | undefined } | undefined;
  for await (const line of lines) {
    number += 1;
    if (line.trim() === '') continue;
    if (ending) throw damagedExport(name, `Line ${number} follows its end.`);
    const json = parseJson(line);
    const record = storedRecord.safeParse(json).data;
    if (nestsDeeperThan(record?.data, MAX_RECORD_DEPTH))
      throw damagedExport(name, `Line ${number} is nested over ${MAX_RECORD_DEPTH} levels deep.`);
    const part = record ? undefined : partLine.safeParse(json).data?.part;
    ending = record ? undefined : lastLine.safeParse(json).data;
    if (ending) {
      if (ending.sha256 !== digest.digest('hex'))
        throw damagedExport(name, 'It does not match the digest in its last line.');
      continue;
    }
    if (record && record.position > lastPosition) records.push(record);
    else if (part !== undefined) parts.push(part);
    else throw damagedExport(name, `Line ${number} ${record ? 'is out of order' : 'cannot be read'}.`);
    digest.update(`${line}\n`);
    [lastPosition, length] = [record?.position ?? lastPosition, length + line.length];
    if (records.length < MAX_CHUNK.lines && length < MAX_CHUNK.length) continue;
    yield { parts, records };
    [parts, records, length] = [[], [], 0];
  }
  if (!ending) throw damagedExport(name, `It stops after record ${lastPosition}.`);
  yield { parts, records, damage: ending.damage };
}
