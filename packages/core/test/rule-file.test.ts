import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { BUILT_IN_KINDS, formatFinding, readRuleFiles, resolveKind } from '../src/index.ts';
import { matchesScope } from '../src/rules/match.ts';

const RULE = `apiVersion: sexton.dev/v1alpha1
kind: CleanupRule
metadata:
  name: leftovers
spec:
  mode: Enforce
  match:
    kinds: [ConfigMap]
  when:
    expired: {after: 7d}
`;

const read = (text) => readRuleFiles([{ file: 'r.yaml', text }]);
const withMatch = (line) => RULE.replace('  when:', `    ${line}\n  when:`);

test('a rule gets the safe defaults', () => {
  expect(read(RULE.replace('  mode: Enforce\n', '')).rules[0].spec).toMatchObject({
    mode: 'DryRun',
    grace: '60s',
    budget: { max: 100, per: '10m' },
    deleteControlled: false,
    propagation: 'Background',
  });
});

test.each([
  ['a byte order mark and CRLF', `\uFEFF${RULE.replaceAll('\n', '\r\n')}`],
  ['comments and empty documents', `# Ours.\n---\n---\n${RULE}---\n# Nothing here.\n`],
  [
    'choices in another letter case',
    RULE.replace('Enforce', 'enforce').replace('CleanupRule', 'CLEANUPRULE'),
  ],
  [
    'anchors and a merge key',
    RULE.replace('  name: leftovers', '  name: leftovers\n  annotations: &week {after: 7d}').replace(
      'expired: {after: 7d}',
      'expired: {<<: *week}',
    ),
  ],
  ['JSON with tabs', JSON.stringify(parse(RULE), null, '\t')],
  [
    'a List from kubectl',
    JSON.stringify({
      kind: 'List',
      items: [{ ...parse(RULE), metadata: { name: 'leftovers', uid: 'u' }, status: {} }],
    }),
  ],
])('%s give the same rule', (_, text) => {
  expect(read(text)).toMatchObject({
    errors: [],
    rules: [{ name: 'leftovers', spec: read(RULE).rules[0].spec }],
  });
});

test.each([
  [RULE.replace('{after: 7d}', '{}'), 'r.yaml:10:5: spec.when.expired: Set exactly one of after and from.'],
  [RULE.replace('7d', '9999w'), 'r.yaml:10:15: spec.when.expired.after: Too long: the limit is 100 years.'],
  [
    RULE.replace('expired: {after: 7d}', 'triggerGone: {from: Expression, kind: Secret, name: object.x}'),
    `r.yaml:10:37: spec.when.triggerGone.kind: This is CEL, so a constant needs quotes of its own: "'Secret'".`,
  ],
  [
    RULE.replace('expired: {after: 7d}', 'triggerGone: {from: Kyverno, name: object.x}'),
    'r.yaml:10:34: spec.when.triggerGone.name: This field goes only with "from: Expression".',
  ],
  [
    withMatch('selector: {matchLabels: {"a b": c}}'),
    'r.yaml:9:30: spec.match.selector.matchLabels.a b: Expected the key of a label, such as app.kubernetes.io/name.',
  ],
  [
    withMatch('namespace: [a]'),
    'r.yaml:9:5: spec.match.namespace: Unknown field. Did you mean "namespaces"?',
  ],
  [
    RULE.replace('Enforce', 'Enforced'),
    'r.yaml:6:3: spec.mode: Expected DryRun or Enforce, not "Enforced". Did you mean "Enforce"?',
  ],
  [
    RULE.replace('CleanupRule', 'CleanUpRules'),
    'r.yaml:2:1: kind: Expected CleanupRule or GenerateRule, not "CleanUpRules". Did you mean "CleanupRule"?',
  ],
  [
    RULE.replace('7d', '7'),
    'r.yaml:10:15: spec.when.expired.after: Expected a duration with a unit, such as 7s.',
  ],
  [RULE.replace('7d', '-7d'), 'spec.when.expired.after: Expected a duration with a unit'],
  [RULE.replace('[ConfigMap]', '[]'), 'r.yaml:8:5: spec.match.kinds: This field must not be empty.'],
  [
    `${RULE}    triggerGone: {from: Annotation}\n`,
    'r.yaml:9:3: spec.when: Set exactly one of triggerGone and expired.',
  ],
  [withMatch('selector:'), 'spec.match.selector: This field is empty.'],
  [withMatch('namespaces: []'), 'spec.match.namespaces: This field must not be empty.'],
  [
    withMatch('selector: {matchLabels: {a: true}}'),
    'spec.match.selector.matchLabels.a: Expected text. Write "true".',
  ],
  [
    withMatch('selector: {matchExpressions: [{key: a, operator: NotIn}]}'),
    'The operator NotIn needs at least one value.',
  ],
  [withMatch('condition: objet.a'), 'spec.match.condition: Unknown name "objet". Did you mean "object"?'],
  [withMatch('condition: object.a.startWith("x")'), 'Unknown function "startWith".'],
  [withMatch('condition: object.a =='), 'spec.match.condition: Not valid CEL'],
  [withMatch('condition: !has(object.a)'), 'Put the value in quotes.'],
  // YAML would drop this "!" as a tag, and the rule would match exactly what it was meant to spare.
  [withMatch('condition: ! has(object.a)'), 'Put the value in quotes.'],
  [withMatch('kinds: [Secret]'), 'r.yaml:9:5: Not valid YAML: Map keys must be unique.'],
  [`${RULE}---\n${RULE}`, 'r.yaml:15:3: metadata.name: The rule at r.yaml:4 has this name too.'],
  [RULE.replace('kind: ', 'kind:\u00a0'), 'This line has a no-break space'],
  ['just text', 'r.yaml:1:1: Expected a mapping'],
  ['['.repeat(100_000), 'r.yaml:1:'],
])('a bad rule is refused with its place and its cause (%#)', (text, message) => {
  expect(read(text).errors.map(formatFinding)).toEqual([expect.stringContaining(message)]);
});

test.each([
  ['deploy', 'Deployment.apps'],
  ['DEPLOYMENTS', 'Deployment.apps'],
  ['deployments.v1.apps', 'Deployment.apps'],
  ['Deployment.apps', 'Deployment.apps'],
  ['events', 'Event'],
  ['networkpolicies', 'NetworkPolicy.networking.k8s.io'],
  ['storageclasses', 'StorageClass.storage.k8s.io'],
])('the kind %s is %s', (spelling, kind) => {
  expect(resolveKind(spelling, BUILT_IN_KINDS).info?.kind).toBe(kind);
});

test('a Namespace is in itself, and other cluster-scoped objects are in no namespace', () => {
  const matches = (kind) =>
    matchesScope({ namespaces: ['preview-*'] }, { apiVersion: 'v1', kind, metadata: { name: 'preview-1' } });
  expect([matches('Namespace'), matches('Node')]).toEqual([true, false]);
});
