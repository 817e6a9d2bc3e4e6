import type { Convention } from '../convention.ts';
import { labelOf, namedBy } from '../metadata.ts';

export const KAPP: Convention = {
  keepMarks: { 'kapp.k14s.io/delete-strategy': (value) => value === 'orphan' },
  handsOffMarks: { 'kapp.k14s.io/noop': () => true, 'kapp.k14s.io/exists': () => true },
  installations: [{ tool: 'kapp', noun: 'kapp app', ...namedBy(labelOf, 'kapp.k14s.io/app') }],
  plainDomains: ['k14s.io'],
  copyingAnnotations: /\/original$/,
};
