import { expect, test } from 'vitest';
import { secretsByFirstCheck } from '../src/rules/first-secret-check.ts';

test('version 1 still looks for secrets in annotations that became marks after it', () => {
  const annotations = { 'meta.helm.sh/release-name': 'postgres', 'sexton.dev/keep': 'postgres' };
  const manifest = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { annotations } };
  const pointer = '/metadata/annotations/meta.helm.sh~1release-name';
  expect(secretsByFirstCheck({ ...manifest, kind: 'Secret', stringData: { user: 'postgres' } }, [])).toEqual([
    pointer,
    '/stringData/user',
  ]);
  expect(secretsByFirstCheck(manifest, [['metadata', 'annotations', '*']])).toEqual([pointer]);
});
