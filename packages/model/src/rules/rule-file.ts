import { type Document, isPair, isScalar, type Node, visit } from 'yaml';
import { isJsonObject } from '../json/json.ts';
import {
  type Fault,
  type FieldPath,
  type FileFinding,
  type TextFile,
  yamlDocuments,
} from '../text/yaml-documents.ts';
import { checkRule } from './check-rule.ts';
import type { RuleSpec } from './rule-schema.ts';
import { unknownFields } from './unknown-fields.ts';

export const MAX_RULE_FILE_BYTES = 1024 * 1024;
const MAX_ALIASES = 1000;
const LIST_FIELDS = ['apiVersion', 'kind', 'metadata', 'items'];

export interface FileRule {
  readonly name: string;
  readonly spec: RuleSpec;
  readonly file: string;
  /** Places a later finding about this rule, such as an unknown kind, in its file. */
  locate(path: FieldPath, message: string): FileFinding;
}

export interface ReadRules {
  readonly rules: FileRule[];
  readonly errors: FileFinding[];
}

/** Reads rules from YAML or JSON: any number of documents, or a `List` as kubectl prints it. They are added to `others`. */
export function readRuleFiles(files: readonly TextFile[], others: readonly FileRule[] = []): ReadRules {
  const found: ReadRules = { rules: [...others], errors: [] };
  for (const file of files) readRuleFile(file, found);
  return found;
}

function readRuleFile(file: TextFile, { rules, errors }: ReadRules): void {
  for (const document of yamlDocuments(file, { inspect, uniqueKeys: false })) {
    if (!('content' in document)) {
      errors.push(document);
      continue;
    }
    if (isList(document.content)) {
      const strays = [...unknownFields(document.content, LIST_FIELDS, [])].slice(0, LIST_FIELDS.length);
      errors.push(...strays.map(({ path, message }) => document.locate([], path, message)));
    }
    for (const [root, manifest] of manifestsIn(document.content)) {
      const locate = (path: FieldPath, message: string): FileFinding => document.locate(root, path, message);
      const checked = checkRule(manifest);
      if (checked.type === 'invalid') {
        errors.push(...checked.errors.map(({ path, message }) => locate(path, message)));
        continue;
      }
      const twin = rules.find(({ name }) => name === checked.name)?.locate(['metadata', 'name'], '');
      if (twin)
        errors.push(
          locate(
            ['metadata', 'name'],
            `The ${twin.line ? `rule at ${twin.file}:${twin.line}` : `controller in ${twin.file}`} has this name too.`,
          ),
        );
      else rules.push({ name: checked.name, spec: checked.spec, file: file.file, locate });
    }
  }
}

function inspect(document: Document.Parsed): Fault | undefined {
  let fault: Fault | undefined;
  let aliases = 0;
  const refuse = (node: Node, message: string): void => {
    fault ??= { offset: node.range?.[0] ?? 0, message };
  };
  visit(document, {
    Scalar(_key, node, parents) {
      // In `condition: ! has(x)` the "!" would be dropped, and the rule would match what it should spare.
      if (node.tag?.startsWith('!'))
        refuse(node, 'YAML takes a leading "!" for a tag. Put the value in quotes.');
      // A template's `defaultMode: 0644` is octal to kubectl, and 644 to YAML 1.2.
      const isOctal = typeof node.value === 'number' && /^0[0-7]+$/.test(node.source ?? '');
      if (isOctal && parents.some((each) => isPair(each) && String(each.key) === 'generate'))
        node.value = Number.parseInt(node.source ?? '', 8);
    },
    // The library's own test for a repeated key takes quadratic time.
    Map(_key, { items }) {
      const seen = new Set<unknown>();
      for (const key of items.map((pair) => pair.key).filter(isScalar)) {
        const name = typeof key.value === 'symbol' ? key.value : String(key.value);
        // Schemas pass over this one without a word.
        if (name === '__proto__') refuse(key, 'A key cannot be named "__proto__".');
        if (seen.has(name)) refuse(key, 'Not valid YAML: Map keys must be unique.');
        seen.add(name);
      }
    },
    // The library searches the whole document for each.
    Alias(_key, node) {
      aliases += 1;
      if (aliases > MAX_ALIASES) refuse(node, `Too many aliases: the limit is ${MAX_ALIASES} in a document.`);
    },
  });
  return fault;
}

function isList(content: unknown): content is { readonly items: readonly unknown[] } {
  return (
    isJsonObject(content) &&
    /^((Cleanup|Generate)Rule)?List$/.test(String(content.kind)) &&
    Array.isArray(content.items)
  );
}

function manifestsIn(content: unknown): [FieldPath, unknown][] {
  return isList(content) ? content.items.map((item, index) => [['items', index], item]) : [[[], content]];
}
