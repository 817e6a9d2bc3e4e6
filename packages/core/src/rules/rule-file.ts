import {
  type Document,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  parseAllDocuments,
  visit,
} from 'yaml';
import { z } from 'zod';
import { isJsonObject } from '../json/json.ts';
import { messageOf } from '../problem.ts';
import { checkRule, type FieldPath, formatFieldPath } from './check-rule.ts';
import type { RuleSpec } from './rule-schema.ts';

export const MAX_RULE_FILE_BYTES = 1024 * 1024;

/** Something wrong in a rule file, and where. */
export const ruleFinding = z.object({
  file: z.string(),
  line: z.int(),
  column: z.int(),
  field: z.string(),
  message: z.string(),
});
export type RuleFinding = z.infer<typeof ruleFinding>;

export interface RuleFile {
  readonly file: string;
  readonly text: string;
}

export interface FileRule {
  readonly name: string;
  readonly spec: RuleSpec;
  readonly file: string;
  /** Places a later finding about this rule, such as an unknown kind, in its file. */
  locate(path: FieldPath, message: string): RuleFinding;
}

export interface ReadRules {
  readonly rules: FileRule[];
  readonly errors: RuleFinding[];
}

/** Reads rules from YAML or JSON: any number of documents, or a `List` as kubectl prints it. */
export function readRuleFiles(files: readonly RuleFile[]): ReadRules {
  const found: ReadRules = { rules: [], errors: [] };
  for (const file of files) readRuleFile(file, found);
  return found;
}

export function formatFinding({ file, line, column, field, message }: RuleFinding): string {
  return `${file}:${line}:${column}: ${field === '' ? '' : `${field}: `}${message}`;
}

function readRuleFile({ file, text }: RuleFile, { rules, errors }: ReadRules): void {
  const lineCounter = new LineCounter();
  const at = (offset: number, field: string, message: string): RuleFinding => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line: Math.max(line, 1), column: Math.max(col, 1), field, message };
  };
  // Files joined with `cat` have a byte order mark at the start of each part.
  const source = text.replace(/^\uFEFF/gm, '').replace(/\r\n?/g, '\n');

  for (const document of parseAllDocuments(source, {
    lineCounter,
    prettyErrors: false,
    merge: true,
    logLevel: 'error',
  })) {
    const fault = syntaxFault(document);
    if (fault) {
      const line = source.slice(fault.offset).split('\n', 1)[0] ?? '';
      const hint = line.includes('\u00a0')
        ? ' This line has a no-break space, as text from a web page can.'
        : '';
      errors.push(at(fault.offset, '', fault.message + hint));
      continue;
    }
    readOctalsAsKubectlDoes(document);
    let content: unknown;
    try {
      content = document.toJS();
    } catch (error) {
      errors.push(at(document.range[0], '', `Not valid YAML: ${messageOf(error)}.`));
    }
    for (const [root, manifest] of manifestsIn(content)) {
      const locate = (path: FieldPath, message: string): RuleFinding =>
        at(offsetOf(document, [...root, ...path]), formatFieldPath(path), message);
      const checked = checkRule(manifest);
      if (checked.type === 'invalid') {
        errors.push(...checked.errors.map(({ path, message }) => locate(path, message)));
        continue;
      }
      const twin = rules.find(({ name }) => name === checked.name)?.locate(['metadata', 'name'], '');
      if (twin)
        errors.push(locate(['metadata', 'name'], `The rule at ${twin.file}:${twin.line} has this name too.`));
      else rules.push({ name: checked.name, spec: checked.spec, file, locate });
    }
  }
}

function syntaxFault(document: Document.Parsed): { offset: number; message: string } | undefined {
  const [error] = document.errors;
  if (error) {
    const isTooDeep = error.code === 'RESOURCE_EXHAUSTION';
    const message = isTooDeep
      ? 'This document is nested too deeply to be a rule.'
      : `Not valid YAML: ${error.message}.`;
    return { offset: error.pos[0], message };
  }
  // In `condition: ! has(x)` the "!" would be dropped, and the rule would match what it should spare.
  let offset: number | undefined;
  visit(document, {
    Scalar(_key, { tag, range }) {
      if (tag?.startsWith('!')) offset ??= range?.[0];
    },
  });
  return offset === undefined
    ? undefined
    : { offset, message: 'YAML takes a leading "!" for a tag. Put the value in quotes.' };
}

/** YAML 1.2 would take `defaultMode: 0644` for 644. */
function readOctalsAsKubectlDoes(document: Document.Parsed): void {
  visit(document, {
    Scalar(_key, node, parents) {
      const isOctal = typeof node.value === 'number' && /^0[0-7]+$/.test(node.source ?? '');
      const isInTemplate = parents.some((each) => isPair(each) && String(each.key) === 'generate');
      if (isOctal && isInTemplate) node.value = Number.parseInt(node.source ?? '', 8);
    },
  });
}

function manifestsIn(content: unknown): [FieldPath, unknown][] {
  if (content === null || content === undefined) return [];
  const isList = isJsonObject(content) && /^((Cleanup|Generate)Rule)?List$/.test(String(content.kind));
  if (!isList || !Array.isArray(content.items)) return [[[], content]];
  return content.items.map((item, index) => [['items', index], item]);
}

/** Where a field is written, or its nearest parent when it is missing. */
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
