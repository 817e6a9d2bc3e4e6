import { cannotRead, readText } from '@sexton/host';
import { type Json, Problem, parseJson } from '@sexton/model';
import { JsonSplitter, type JsonText } from './json-splitter.ts';

/** A whole file can be one JSON document, which must fit in a string. */
const MAX_VALUE_LENGTH = 256 * 1024 * 1024;

/** CloudWatch's export to S3 puts a time before each event. Records that were joined can have a comma between. */
const PREFIX = /^(\d\S* +(?=\{)|,\s*)/;

export interface AuditValue {
  readonly line: number;
  /** Undefined if it is not JSON. */
  readonly value: Json | undefined;
}

/** The JSON values of a file or of `-`, compressed or not, with or without line breaks between and within them. */
export async function* readAudit(path: string): AsyncGenerator<AuditValue> {
  const splitter = new JsonSplitter();
  try {
    for await (const chunk of await readText(path)) {
      for (const piece of splitter.push(chunk)) yield* valuesIn(piece);
      if (splitter.unfinishedLength > MAX_VALUE_LENGTH)
        throw new Problem(
          'input',
          `${path} has a JSON document of over 256 MB. Give one event a line, as "jq -c" does.`,
        );
    }
  } catch (error) {
    throw cannotRead(splitter.line > 1 ? `${path} after line ${splitter.line - 1}` : path, error);
  }
  for (const piece of splitter.end()) yield* valuesIn(piece);
}

function* valuesIn({ line, text }: JsonText): Generator<AuditValue> {
  const json = text.replace(PREFIX, '');
  if (json === '') return;
  const value = parseJson(json);
  if (value !== undefined || !text.includes('\n')) {
    yield { line, value };
    return;
  }
  // A line that was cut short can look like the start of a document that takes in the next ones.
  for (const [index, each] of text.split('\n').entries()) {
    const splitter = new JsonSplitter(line + index);
    for (const piece of [...splitter.push(each), ...splitter.end()]) yield* valuesIn(piece);
  }
}
