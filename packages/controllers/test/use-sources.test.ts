import { WHOLE } from '@sexton/state';
import { expect, test } from 'vitest';
import { Given } from '../../../test/support/given.ts';
import { CLEANUP_SOURCES } from '../src/cleanup/sources.ts';

const WIDGET = { kind: 'Widget.example.com', namespace: 'apps', name: 'w', uid: 'w' };
const hiding = { to: ['Secret/apps/[redacted]'], as: [] };

test.each([
  ['discovery recovers', { type: 'discovery', failures: [], version: null }, { notIn: ['in-use'] }],
  ['a redacted field appears', { type: 'observed', ...WIDGET, references: hiding }, { notIn: ['in-use'] }],
  ['a custom resource changes', { type: 'observed', ...WIDGET }, 'use-unknown'],
  ['one goes', { type: 'gone', ...WIDGET }, 'use-unknown'],
])('when.unused is decided again when %s', (_, entry, reason) => {
  const { view, position } = new Given({ match: { kinds: ['Secret'] }, when: { unused: { for: '7d' } } });
  const changes = { entries: [entry], deleted: [], after: position, rules: view.rows('rules', WHOLE) };
  expect(CLEANUP_SOURCES.flatMap((source) => source.affectedBy(changes, view))).toContainEqual({
    table: 'verdicts',
    where: { rule: { in: ['r'] }, reason },
  });
});
