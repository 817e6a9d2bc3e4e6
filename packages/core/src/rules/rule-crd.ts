import { z } from 'zod';
import { ruleSpec } from './rule-schema.ts';
import { ruleStatus } from './rule-status.ts';

/** The CustomResourceDefinitions for Sexton's rules. */
export function ruleCrds(): object[] {
  const { $schema: _dialect, ...spec } = z.toJSONSchema(ruleSpec, {
    io: 'input',
    target: 'openapi-3.0',
    override: ({ jsonSchema }) => {
      // The API server would silently drop a misspelt or empty field, and a rule without its
      // `namespaces` matches the whole cluster. So it is told to keep them, for Sexton to refuse.
      jsonSchema.nullable = true;
      if (jsonSchema.additionalProperties === false) {
        delete jsonSchema.additionalProperties;
        jsonSchema['x-kubernetes-preserve-unknown-fields'] = true;
      }
      delete jsonSchema.propertyNames;
    },
  });
  const exactlyOneCondition = {
    rule: 'has(self.when.triggerGone) != has(self.when.expired)',
    message: 'set exactly one of when.triggerGone and when.expired',
  };
  const status = z.toJSONSchema(ruleStatus, { io: 'input', target: 'openapi-3.0' });
  const condition = (type: string): object => ({
    name: type,
    type: 'string',
    jsonPath: `.status.conditions[?(@.type=="${type}")].status`,
  });
  const count = (name: string, field: string, priority = 0): object => ({
    name,
    type: 'integer',
    jsonPath: `.status.counts.${field}`,
    priority,
  });
  const version = {
    name: 'v1alpha1',
    served: true,
    storage: true,
    subresources: { status: {} },
    additionalPrinterColumns: [
      { name: 'Mode', type: 'string', jsonPath: '.spec.mode' },
      condition('Ready'),
      condition('Tripped'),
      count('Pending', 'pending'),
      count('Dry-Run', 'dryRun'),
      count('Held', 'held'),
      count('Deleted', 'deleted'),
      count('Failing', 'failing', 1),
      { name: 'Kinds', type: 'string', jsonPath: '.spec.match.kinds', priority: 1 },
      { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
    ],
    schema: {
      openAPIV3Schema: {
        type: 'object',
        description: 'Tells Sexton which objects to delete, and when.',
        required: ['spec'],
        properties: { spec: { ...spec, 'x-kubernetes-validations': [exactlyOneCondition] }, status },
      },
    },
  };
  return [
    {
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: 'cleanuprules.sexton.dev' },
      spec: {
        group: 'sexton.dev',
        scope: 'Cluster',
        names: {
          kind: 'CleanupRule',
          plural: 'cleanuprules',
          singular: 'cleanuprule',
          categories: ['sexton'],
        },
        versions: [version],
      },
    },
  ];
}
