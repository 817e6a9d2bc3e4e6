import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { BUILT_IN_KINDS } from '../src/kinds/built-in-kinds.ts';
import { resolveKind } from '../src/kinds/resolve-kind.ts';
import { matchesScope } from '../src/rules/match.ts';
import { readRuleFiles } from '../src/rules/rule-file.ts';
import { resolveRuleKinds } from '../src/rules/rule-kinds.ts';
import { formatFinding } from '../src/text/yaml-documents.ts';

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
const withMatch = (line) => RULE.replace('  when:', () => `    ${line}\n  when:`);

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
  [
    RULE.replace('{after: 7d}', '{}'),
    'r.yaml:10:5: spec.when.expired: Set exactly one of after, at and from.',
  ],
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
    'r.yaml:9:3: spec.when: Set exactly one of triggerGone, expired and unused.',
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

const errorsOf = (text) => read(text).errors.map(formatFinding).join('\n');
const withCondition = (condition) => withMatch(`condition: ${JSON.stringify(condition)}`);

test.each([
  ['object.metadata.name', 'This gives text, and must give true or false.'],
  ["object.metadata.labels['temporary']", 'This gives text'],
  ['object.metadata.labels', 'This gives a map'],
  ['size(object.data)', 'This gives a whole number'],
  ['object.spec.replicas + 1', 'This gives a whole number'],
  ["'true'", 'This gives text'],
  ["object.spec.paused ? 'a' : 1", 'This gives text or a whole number'],
  ['object.spec.items.filter(i, i > 1)', 'This gives a list'],
  ['object.metadata.finalizers.exists(f, f)', 'It has text where it needs true or false.'],
  ['has(object.spec) && object.metadata.name', 'It has text where it needs true or false.'],
  ['!object.metadata.labels.keep', '"!" cannot take text.'],
  ['object.metadata.labels.keep != true', 'It compares text with true or false, and these are never equal.'],
  [
    "object.metadata.creationTimestamp < timestamp('2030-01-01T00:00:00Z')",
    '"<" cannot take text and a timestamp.',
  ],
  ['!has(object.metadata.lables)', 'Unknown field "lables". Did you mean "labels"?'],
  [
    'object.metadata.ownerReferences.exists(o, o.knid == "Job")',
    'Unknown field "knid". Did you mean "kind"?',
  ],
  ['object.metadata.name.first == "a"', 'It looks for the field "first" in text.'],
  ['object.metadata.name.startsWith()', '"startsWith" cannot take nothing, on text.'],
  ['{objcet.kind: 1}.size() == 1', 'Unknown name "objcet".'],
  ["object.metadata.name.matches('(a')", 'A part of this can only fail: '],
  ["timestamp(object.status.at) + duration('7d') < timestamp(0)", 'A part of this can only fail: '],
  ['google.protobuf.Struct{fields: object} == {}', 'Write a plain list or map'],
])('the condition %s is refused', (condition, message) => {
  expect(errorsOf(withCondition(condition))).toContain(`spec.match.condition: ${message}`);
});

test.each([
  'object.spec.paused',
  'object.spec.replicas + 1 > 2.5 && object.metadata.generation == 1.0',
  "object.metadata.labels.team == null || object['metadata']['name'] in ['a', 'b']",
  'object.metadata.labels.all(key, object.metadata.labels[key].size() < 9)',
  'object.metadata.ownerReferences.exists_one(o, has(o.controller) && o.controller)',
  "object.metadata.finalizers.map(f, f.split('/')[0]).exists(g, g.matches(r'^\\w+\\.io$'))",
  "(has(object.data) ? object.data : {}).size() == 0 && type(object.spec) == map && strings.quote('a') != ''",
  "timestamp(object.metadata.creationTimestamp) + duration('1h') < timestamp('2030-01-01T00:00:00Z')",
  "object.metadata.name != 'it\\'s \\n' + \"\\\"\" && dyn(object.metadata.name) != 1 && -(-1) == 1 && size(b'\\xff') == 1",
])('the condition %s is accepted', (condition) => {
  expect(errorsOf(withCondition(condition))).toBe('');
});

const keys = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('');

test.each([
  [
    RULE.replace('  name: leftovers', '$&\n  lables: {}'),
    'metadata.lables: Unknown field. Did you mean "labels"?',
  ],
  [RULE.replace('  name: leftovers', '$&\n  grace: 1h'), 'metadata.grace: Unknown field.'],
  [`${RULE}status:\n  grace: 1h\n`, 'status.grace: Unknown field.'],
  [JSON.stringify({ kind: 'List', items: [], itmes: [parse(RULE)] }), 'itmes: Unknown field.'],
  [withMatch('selector: {matchLabels: {__proto__: a}}'), 'A key cannot be named "__proto__".'],
  [withMatch('selector: {matchLabels: {1: a, "1": b}}'), 'keys must be unique'],
  [withMatch(`selector: {matchLabels: {${keys(101, (n) => `k${n}: v, `)}}}`), 'the limit is 100 labels'],
  [withMatch(`namespaces: [&a a, ${keys(1001, () => '*a, ')}]`), 'the limit is 1000 in a document'],
  [
    RULE.replace(
      'expired: {after: 7d}',
      `triggerGone: {from: Expression, kind: "'Pod'", name: object.metadata.labels}`,
    ),
    'triggerGone.name: This gives a map, and must give text or null.',
  ],
])('a rule is refused: %#', (text, message) => {
  expect(errorsOf(text)).toContain(message);
});

test('no more than 100 errors are given for one rule', () => {
  expect(read(RULE + keys(500, (n) => `  k${n}: v\n`)).errors).toHaveLength(100);
});

test("a rule cannot delete a Namespace by way of OpenShift's Project", () => {
  const catalog = [{ kind: 'Project.project.openshift.io', plural: 'projects', shortNames: [] }];
  const { kinds, errors } = resolveRuleKinds({ match: { kinds: ['projects'] }, when: {} }, catalog);
  expect([kinds, errors[0].message]).toEqual([[], expect.stringContaining('Write Namespace')]);
});
