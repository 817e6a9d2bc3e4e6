import {
  type Document,
  type DocumentOptions,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type ParseOptions,
  parseAllDocuments,
  type SchemaOptions,
} from 'yaml';
import { z } from 'zod';
import { messageOf } from '../problem.ts';

export interface TextFile {
  readonly file: string;
  readonly text: string;
}

export type FieldPath = readonly (string | number)[];

export interface FieldError {
  readonly path: FieldPath;
  readonly message: string;
}

/** Something wrong in a file, and where. */
export const fileFinding = z.object({
  file: z.string(),
  line: z.int(),
  column: z.int(),
  field: z.string(),
  message: z.string(),
});
export type FileFinding = z.infer<typeof fileFinding>;

export interface Fault {
  readonly offset: number;
  readonly message: string;
}

export interface YamlDocument {
  readonly content: unknown;
  /** Places a finding at a field, or at its nearest parent. The field is named without the `root` that it lies under. */
  locate(root: FieldPath, path: FieldPath, message: string): FileFinding;
}

export interface YamlOptions extends ParseOptions, DocumentOptions, SchemaOptions {
  /** Sees each well-formed document before it becomes data, and may change or refuse it. */
  inspect?(document: Document.Parsed): Fault | undefined;
}

export function formatFieldPath(path: FieldPath): string {
  return path
    .map((step, index) => (typeof step === 'number' ? `[${step}]` : index ? `.${step}` : step))
    .join('');
}

export function formatFinding({ file, line, column, field, message }: FileFinding): string {
  // A finding in a controller has a field, and no line.
  return `${line === 0 ? file : `${file}:${line}:${column}`}: ${field === '' ? '' : `${field}: `}${message}`;
}

/** The documents of a YAML or JSON file, less the empty ones. For one that cannot be read, it gives why. */
export function* yamlDocuments(
  { file, text }: TextFile,
  { inspect, ...options }: YamlOptions,
): Generator<YamlDocument | FileFinding> {
  const lineCounter = new LineCounter();
  const at = (offset: number, field: string, message: string): FileFinding => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line: Math.max(line, 1), column: Math.max(col, 1), field, message };
  };
  // Files joined with `cat` have a byte order mark at the start of each part.
  const source = separateJsonValues(text.replace(/^\uFEFF/gm, '').replace(/\r\n?/g, '\n'));

  for (const document of parseAllDocuments(source, {
    lineCounter,
    prettyErrors: false,
    merge: true,
    logLevel: 'error',
    ...options,
  })) {
    const fault = syntaxFault(document) ?? inspect?.(document);
    if (fault) {
      const line = source.slice(fault.offset, fault.offset + 1000).split('\n', 1)[0] ?? '';
      const hint = line.includes('\u00a0')
        ? ' This line has a no-break space, as text from a web page can.'
        : '';
      yield at(fault.offset, '', fault.message + hint);
      continue;
    }
    let content: unknown;
    try {
      content = document.toJS();
    } catch (error) {
      yield at(document.range[0], '', `Not valid YAML: ${messageOf(error)}.`);
    }
    if (content === null || content === undefined) continue;
    yield {
      content,
      locate: (root, path, message) =>
        at(offsetOf(document, [...root, ...path]), formatFieldPath(path), message),
    };
  }
}

/** `jq` prints one object after another, with nothing between them. No line moves. */
function separateJsonValues(source: string): string {
  return /^\s*\{/.test(source)
    ? source.replace(/^(\{.*\}|\})([ \t]*\n\s*)(?<=\n)(?=\{)/gm, '$1$2--- ')
    : source;
}

function syntaxFault({ errors: [error] }: Document.Parsed): Fault | undefined {
  if (!error) return undefined;
  const message =
    error.code === 'RESOURCE_EXHAUSTION'
      ? 'This document is nested too deeply.'
      : `Not valid YAML: ${error.message}.`;
  return { offset: error.pos[0], message };
}

function offsetOf(document: Document.Parsed, path: FieldPath): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range[0] ?? 0;
  for (const step of path) {
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step)
      : undefined;
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const place = pair?.key ?? node;
    if (!isNode(place)) break;
    offset = place.range?.[0] ?? offset;
  }
  return offset;
}
