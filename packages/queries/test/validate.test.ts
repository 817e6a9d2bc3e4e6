import { BUILT_IN_KINDS } from '@sexton/model';
import { expect, test } from 'vitest';
import { validateRules } from '../src/validate.ts';

function errorsFor(kind, catalog = null) {
  const generate = [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'copy' } }];
  const rule = {
    apiVersion: 'sexton.dev/v1alpha1',
    kind: 'GenerateRule',
    metadata: { name: 'copies' },
    spec: { match: { kinds: [kind] }, generate },
  };
  const { errors } = validateRules([{ file: 'rule.json', text: JSON.stringify(rule) }], catalog);
  return errors.map(({ message }) => message);
}

test.each([
  [
    'Kustomization',
    'Unknown kind "Kustomization". Write a custom kind with its group, as in Certificate.cert-manager.io.',
  ],
  ['ConfigMpa', 'Unknown kind "ConfigMpa". Did you mean "ConfigMap"?'],
  ['Node', 'This field is required, as no Node is in a namespace.'],
])(
  'offline, only a kind that is like no built-in one gets the advice on custom kinds: %s',
  (kind, message) => {
    expect(errorsFor(kind)).toEqual([message]);
  },
);

test("with a cluster's kinds, an unknown one gets no such advice", () => {
  expect(errorsFor('Kustomization', BUILT_IN_KINDS)).toEqual(['Unknown kind "Kustomization".']);
});
