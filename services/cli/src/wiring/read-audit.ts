import { type Json, messageOf, Problem, parseJson } from '@sexton/core';
import { readLines } from './read-lines.ts';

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
    for await (const line of readLines(path, MAX_LENGTH.line)) {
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
