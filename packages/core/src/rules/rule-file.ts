import { type Document, isPair, visit } from 'yaml';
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

export const MAX_RULE_FILE_BYTES = 1024 * 1024;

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

/** Reads rules from YAML or JSON: any number of documents, or a `List` as kubectl prints it. */
export function readRuleFiles(files: readonly TextFile[]): ReadRules {
  const found: ReadRules = { rules: [], errors: [] };
  for (const file of files) readRuleFile(file, found);
  return found;
}

function readRuleFile(file: TextFile, { rules, errors }: ReadRules): void {
  for (const document of yamlDocuments(file, { inspect })) {
    if (!('content' in document)) {
      errors.push(document);
      continue;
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
        errors.push(locate(['metadata', 'name'], `The rule at ${twin.file}:${twin.line} has this name too.`));
      else rules.push({ name: checked.name, spec: checked.spec, file: file.file, locate });
    }
  }
}

function inspect(document: Document.Parsed): Fault | undefined {
  let offset: number | undefined;
  visit(document, {
    Scalar(_key, node, parents) {
      // In `condition: ! has(x)` the "!" would be dropped, and the rule would match what it should spare.
      if (node.tag?.startsWith('!')) offset ??= node.range?.[0];
      // A template's `defaultMode: 0644` is octal to kubectl, and 644 to YAML 1.2.
      const isOctal = typeof node.value === 'number' && /^0[0-7]+$/.test(node.source ?? '');
      if (isOctal && parents.some((each) => isPair(each) && String(each.key) === 'generate'))
        node.value = Number.parseInt(node.source ?? '', 8);
    },
  });
  return offset === undefined
    ? undefined
    : { offset, message: 'YAML takes a leading "!" for a tag. Put the value in quotes.' };
}

function manifestsIn(content: unknown): [FieldPath, unknown][] {
  const isList = isJsonObject(content) && /^((Cleanup|Generate)Rule)?List$/.test(String(content.kind));
  if (!isList || !Array.isArray(content.items)) return [[[], content]];
  return content.items.map((item, index) => [['items', index], item]);
}
