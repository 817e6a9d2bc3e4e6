import { z } from 'zod';
import { cleanupSpec, generateSpec } from './rule-schema.ts';
import { ruleStatus } from './rule-status.ts';

const condition = (type: string): object => ({
  name: type,
  type: 'string',
  jsonPath: `.status.conditions[?(@.type=="${type}")].status`,
});

const count = (name: string, field: string, priority = 0): object => ({
  name,
  type: 'integer',
  jsonPath: `.status.${field}`,
  // The API server drops a 0, and server-side apply would then see a conflict where nothing differs.
  ...(priority > 0 && { priority }),
});

/** The CustomResourceDefinitions for Sexton's rules. */
export function ruleCrds(): object[] {
  const exactlyOneCondition = {
    rule: '[has(self.when.triggerGone), has(self.when.expired), has(self.when.unused)].exists_one(given, given)',
    message: 'set exactly one of when.triggerGone, when.expired and when.unused',
  };
  const exactlyOneExpiry = {
    rule: '!has(self.when.expired) || [has(self.when.expired.after), has(self.when.expired.at), has(self.when.expired.from)].exists_one(given, given)',
    message: 'set exactly one of when.expired.after, when.expired.at and when.expired.from',
  };
  return [
    crd(
      'CleanupRule',
      'Tells Sexton which objects to delete, and when.',
      { ...schemaOf(cleanupSpec), 'x-kubernetes-validations': [exactlyOneCondition, exactlyOneExpiry] },
      [
        count('Pending', 'counts.pending'),
        count('Dry-Run', 'counts.dryRun'),
        count('Held', 'counts.held'),
        count('Deleted', 'counts.deleted'),
        count('Failing', 'counts.failing', 1),
      ],
    ),
    crd('GenerateRule', 'Tells Sexton which objects to keep for each trigger.', schemaOf(generateSpec), [
      count('In-Place', 'generated.inPlace'),
      count('Dry-Run', 'generated.dryRun'),
      count('Held', 'generated.held'),
      count('Failing', 'generated.failing'),
      count('Deleted', 'counts.deleted', 1),
    ]),
  ];
}

function schemaOf(spec: z.ZodType): object {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(spec, {
    io: 'input',
    target: 'openapi-3.0',
    override: ({ jsonSchema }) => {
      // The API server would silently drop a misspelt or empty field, and a rule without its
      // `namespaces` matches the whole cluster. So it is told to keep them, for Sexton to refuse.
      jsonSchema.nullable = true;
      if (jsonSchema.properties) {
        delete jsonSchema.additionalProperties;
        jsonSchema['x-kubernetes-preserve-unknown-fields'] = true;
      }
      delete jsonSchema.propertyNames;
    },
  });
  return schema;
}

function crd(kind: string, description: string, spec: object, counts: readonly object[]): object {
  const singular = kind.toLowerCase();
  const status = z.toJSONSchema(ruleStatus, { io: 'input', target: 'openapi-3.0' });
  const version = {
    name: 'v1alpha1',
    served: true,
    storage: true,
    subresources: { status: {} },
    additionalPrinterColumns: [
      { name: 'Mode', type: 'string', jsonPath: '.spec.mode' },
      condition('Ready'),
      condition('Tripped'),
      ...counts,
      { name: 'Kinds', type: 'string', jsonPath: '.spec.match.kinds', priority: 1 },
      { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
    ],
    schema: {
      openAPIV3Schema: { type: 'object', description, required: ['spec'], properties: { spec, status } },
    },
  };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${singular}s.sexton.dev` },
    spec: {
      group: 'sexton.dev',
      scope: 'Cluster',
      names: { kind, plural: `${singular}s`, singular, categories: ['sexton'] },
      versions: [version],
    },
  };
}
