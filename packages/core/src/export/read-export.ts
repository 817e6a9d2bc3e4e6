import { createHash } from 'node:crypto';
import { dig } from '../json/json.ts';
import { parseJson } from '../json/parse-json.ts';
import type { StoredRecord } from '../log/record.ts';
import type { Shipment } from '../ports/store.ts';
import { Problem } from '../problem.ts';
import {
  EXPORT_FORMAT,
  EXPORT_VERSION,
  type ExportHeader,
  exportHeader,
  lastLine,
  partLine,
  recordLine,
} from './format.ts';

const SHIPMENT = { lines: 1000, length: 8 * 1024 * 1024 };

export interface ExportFile {
  readonly name: string;
  readonly header: ExportHeader;
  /** It throws, at the latest at its end, if the file was cut or altered. */
  readonly shipments: AsyncIterable<Shipment>;
}

export function damagedExport(name: string, damage: string): Problem {
  return new Problem('refused', `${name} has been cut short or altered, and cannot be used. ${damage}`);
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
  return { name, header, shipments: shipmentsOf(name, first, lines) };
}

async function* shipmentsOf(
  name: string,
  first: string,
  lines: AsyncIterable<string>,
): AsyncGenerator<Shipment> {
  const digest = createHash('sha256').update(`${first}\n`);
  let [parts, records, length] = [[] as string[], [] as StoredRecord[], 0];
  let [number, lastPosition, hasEnded] = [1, 0, false];
  for await (const line of lines) {
    number += 1;
    if (line.trim() === '') continue;
    if (hasEnded) throw damagedExport(name, `Line ${number} follows its end.`);
    const json = parseJson(line);
    const record = recordLine.safeParse(json).data;
    const { part, sha256 } = record
      ? ({} as Record<string, undefined>)
      : { ...partLine.safeParse(json).data, ...lastLine.safeParse(json).data };
    if (sha256 !== undefined) {
      if (sha256 !== digest.digest('hex'))
        throw damagedExport(name, 'It does not match the digest in its last line.');
      hasEnded = true;
      continue;
    }
    if (record && record.position > lastPosition) records.push(record);
    else if (part !== undefined) parts.push(part);
    else throw damagedExport(name, `Line ${number} ${record ? 'is out of order' : 'cannot be read'}.`);
    digest.update(`${line}\n`);
    [lastPosition, length] = [record?.position ?? lastPosition, length + line.length];
    if (records.length < SHIPMENT.lines && length < SHIPMENT.length) continue;
    yield { parts, records };
    [parts, records, length] = [[], [], 0];
  }
  if (!hasEnded) throw damagedExport(name, `It stops after record ${lastPosition}.`);
  yield { parts, records };
}
