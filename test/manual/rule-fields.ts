import { ruleCrds } from '@sexton/model';
import { defaultOf, fieldsOf, typeOf } from './json-schema.ts';
import { code, escaped, fenced, page, paragraph, table } from './markdown.ts';

/** Kubernetes defines what is inside a selector or a manifest. */
const KUBERNETES_OWN = /[sS]elector\.|^generate\[\]/;

function fieldTable(schema): string {
  const fields = fieldsOf(schema).filter(({ path }) => !KUBERNETES_OWN.test(path));
  const rows = fields.map((each) => {
    if (!each.field.description) throw new Error(`Describe ${each.path} in packages/model/src/rules.`);
    return [code(each.path), typeOf(each.field), defaultOf(each), escaped(each.field.description)];
  });
  return table(['Field', 'Type', 'Default', 'Meaning'], rows);
}

const statusTable = (schema) =>
  table(
    ['Field', 'Meaning'],
    fieldsOf(schema)
      .filter(({ field }) => field.description)
      .map(({ path, field }) => [code(path), escaped(field.description)]),
  );

export function ruleFieldsPage(): string {
  const kinds = ruleCrds().map(({ spec }) => ({
    name: spec.names.kind,
    schema: spec.versions[0].schema.openAPIV3Schema,
  }));
  return page('Rule fields', 'packages/model/src/rules', [
    fenced('sh', 'kubectl explain cleanuprule.spec.when'),
    paragraph(`These are the fields under a rule's \`spec\`. Once the CRDs are installed, \`kubectl explain\` shows the
      same text. To learn how to write a rule, read the guide to [cleaning up](../rules.md) or to [generating objects](../generate.md).`),
    paragraph(`[How rules work](rules.md) has the syntax of durations and of CEL.
      A required field inside an optional one is needed only when you give the outer field.`),
    kinds.map(({ name, schema }) => [`## ${name}`, schema.description, fieldTable(schema.properties.spec)]),
    '## Status',
    'Sexton writes these fields under the `status` of a rule that is in the cluster.',
    statusTable(kinds[0].schema.properties.status),
  ]);
}
