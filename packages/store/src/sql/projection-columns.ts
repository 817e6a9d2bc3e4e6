import { instant } from '@sexton/model';
import { TABLES, type TableName } from '@sexton/state';
import { z } from 'zod';
import { columnOf } from '../postgres/row-codec.ts';

export interface ColumnDefinition {
  readonly field: string;
  readonly name: string;
  readonly type: string;
  readonly nullable: boolean;
}

/** Whole numbers are `bigint`, except for these small counters, named as `field` or `table.field`. */
const INTEGER_FIELDS = new Set([
  'attempts.count',
  'due',
  'earlier',
  'epoch',
  'passDifferences',
  'template',
  'unsure',
  'wave',
]);

/** One column for each field of the table's row schema. */
export function columnsOf(table: TableName): ColumnDefinition[] {
  const { shape } = TABLES[table].schema as unknown as z.ZodObject;
  return Object.entries(shape).map(([field, schema]) => {
    const type = sqlTypeOf(schema);
    const isSmall = INTEGER_FIELDS.has(field) || INTEGER_FIELDS.has(`${table}.${field}`);
    return {
      field,
      name: columnOf(field),
      type: type === 'bigint' && isSmall ? 'integer' : type,
      nullable: z.safeParse(schema, null).success,
    };
  });
}

function sqlTypeOf(schema: z.core.$ZodType): string {
  if (schema === instant) return 'timestamptz';
  if (schema instanceof z.ZodNullable || schema instanceof z.ZodDefault || schema instanceof z.ZodReadonly)
    return sqlTypeOf(schema.unwrap());
  if (schema instanceof z.ZodBoolean) return 'boolean';
  if (schema instanceof z.ZodNumber) return schema.format === 'safeint' ? 'bigint' : 'double precision';
  if (schema instanceof z.ZodArray) return isText(schema.element) ? 'text[]' : 'jsonb';
  return isText(schema) ? 'text' : 'jsonb';
}

function isText(schema: z.core.$ZodType): boolean {
  if (schema instanceof z.ZodUnion) return schema.options.every(isText);
  if (schema instanceof z.ZodLiteral) return [...schema.values].every((value) => typeof value === 'string');
  return schema instanceof z.ZodString || schema instanceof z.ZodEnum;
}
