import { expect, test } from 'vitest';
import { columnsOf } from '../src/sql/projection-columns.ts';

test.each([
  ['objects', 'uid', 'text', false],
  ['objects', 'position', 'bigint', false],
  ['objects', 'epoch', 'integer', false],
  ['objects', 'terminating', 'boolean', false],
  ['objects', 'finalizers', 'text[]', false],
  ['objects', 'gone_at', 'timestamptz', true],
  ['objects', 'gone_evidence', 'text', true],
  ['cluster', 'watch', 'text[]', true],
  ['cluster', 'discovery_failures', 'jsonb', false],
  ['coverage', 'lost', 'jsonb', true],
  ['outcomes', 'count', 'bigint', false],
  ['teardowns', 'ended_as', 'text', true],
])('%s.%s is %s', (table, name, type, nullable) => {
  expect(columnsOf(table)).toContainEqual(expect.objectContaining({ name, type, nullable }));
});
