import { randomUUID } from 'node:crypto';
import { dig, digList, hasController, isJsonObject, type Json, parseJson } from '@sexton/model';

/** The end of the key `fieldsV1`, and the start of its value. A search is quickest if it begins with a rare byte. */
const KEY_END = Buffer.from('V1":{');
const CONTROLLED = Buffer.from('"controller":true');
/** Stands in for each field set that is cut out. No object can have it by chance, or on purpose. */
const MARK = randomUUID();

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const COLON = 0x3a;
const SPACE = 0x20;
const OPEN = 0x7b;
const CLOSE = 0x7d;

/**
 * Parses a watch event, and may leave out the `fieldsV1` of its object's managedFields if that has a controller. Sexton does not
 * record these trees of field names then, and building them is half the work of parsing a Pod. Whatever is unusual is parsed whole.
 */
export function parseWithoutFieldSets(line: Buffer): Json | undefined {
  const whole = (): Json | undefined => parseJson(line.toString());
  if (!line.includes(CONTROLLED)) return whole();
  let [text, copied, cuts] = ['', 0, 0];
  for (let key = line.indexOf(KEY_END); key >= 0; key = line.indexOf(KEY_END, copied)) {
    const start = key + KEY_END.length - 1;
    text += `${line.toString('utf8', copied, start)}"${MARK}"`;
    copied = endOfFieldSet(line, start);
    if (copied < 0) return whole();
    cuts += 1;
  }
  const event = parseJson(text + line.toString('utf8', copied));
  for (const entry of digList(event, 'object', 'metadata', 'managedFields')) {
    if (!isJsonObject(entry) || entry.fieldsV1 !== MARK) continue;
    delete entry.fieldsV1;
    cuts -= 1;
  }
  // What was cut from anywhere else, such as a template's managedFields, has to be recorded.
  return cuts === 0 && hasController(dig(event, 'object')) ? event : whole();
}

/** The index after the object that opens at `start`, if it is valid JSON, with no spaces, that holds only objects. Otherwise -1. */
function endOfFieldSet(line: Buffer, start: number): number {
  for (let index = start + 1, depth = 1; ; depth += 1) {
    if (line[index] === CLOSE) {
      for (; line[index] === CLOSE; index += 1) if (--depth === 0) return index + 1;
      if (line[index++] !== COMMA) return -1;
    }
    index = endOfKey(line, index);
    if (index < 0 || line[index++] !== COLON || line[index++] !== OPEN) return -1;
  }
}

/** The index after the string that opens at `start`, if it escapes nothing but quotes. Otherwise -1. */
function endOfKey(line: Buffer, start: number): number {
  if (line[start] !== QUOTE) return -1;
  for (let index = start + 1, { length } = line; index < length; index += 1) {
    const byte = line[index] as number;
    if (byte === QUOTE) return index + 1;
    if (byte < SPACE || (byte === BACKSLASH && line[++index] !== QUOTE)) return -1;
  }
  return -1;
}
