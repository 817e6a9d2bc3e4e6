import { BUILT_IN_KINDS, checkRule, readRuleFiles, resolveRuleKinds } from '@sexton/model';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cel, GivenGeneration, template } from '../../../test/support/given-generation.ts';
import { decideWrites } from '../src/generate/decide-writes.ts';

const NOTE = cel('trigger.metadata.annotations.note');

function rendered(one, note = 'x') {
  const log = new GivenGeneration({ generate: [one] }).team({ annotations: { note } }).plan();
  const failure = log.view.rows('writes', 't1').find(({ reason }) => reason === 'template-failed');
  return failure?.detail ?? JSON.parse(log.send().sent.manifest);
}

function errorsOf(...generate) {
  const spec = { match: { kinds: ['ns'] }, generate };
  const checked = checkRule({
    apiVersion: 'sexton.dev/v1alpha1',
    kind: 'GenerateRule',
    metadata: { name: 'g' },
    spec,
  });
  return checked.errors?.map(({ path, message }) => `${path.slice(3).join('.')}: ${message}`).join('\n');
}

test.each([
  [cel('1 + 1'), 2],
  [cel('trigger.kind == "Pod"'), false],
  [`${cel('1 + 1')}${cel('true')}`, '2true'],
  [cel("{'a': '}'}.a"), '}'],
  [`$${cel('HOME')} costs $5 {x} $$`, `${cel('HOME')} costs $5 {x} $$`],
  [`$${cel(NOTE)}`, cel('x')],
])('%s comes to %j', (value, expected) => {
  expect(rendered(template({}, { data: { value } })).data).toEqual({ value: expected });
});

test('whatever a trigger says is one value, and is never filled in again', () => {
  const hostile = fc.constantFrom('a\n---\nkind: Pod', '", "admin": "true', NOTE, '{"a": 1}', '$&', '\0');
  fc.assert(
    fc.property(fc.oneof(hostile, fc.string({ unit: 'binary' })), (note) => {
      expect(rendered(template({}, { data: { whole: NOTE, part: `<${NOTE}>` } }), note).data).toEqual({
        whole: note,
        part: `<${note}>`,
      });
    }),
    { seed: 1, numRuns: 60 },
  );
});

test.each([
  ['a map', template({ labels: cel('trigger.metadata.labels') }), 'x', 'not text, a number'],
  ['null', template({}, { data: { a: cel('null') } }), 'x', 'not text, a number'],
  ['a path as a name', template({ name: NOTE }), '../secrets/a', "cannot be an object's name"],
  ['an empty name', template({ name: NOTE }), '', "cannot be an object's name"],
  ['an empty namespace', template({ namespace: NOTE }), '', 'no namespace'],
  [
    'a secret by another name',
    template({}, { spec: { env: [{ name: NOTE, value: 'v' }] } }),
    'DB_PASSWORD',
    'secret value',
  ],
  ['too much', template({}, { data: { a: NOTE, b: NOTE } }), 'x'.repeat(200_000), '256 KB'],
])('%s fails to render', (_name, one, note, cause) => {
  expect(rendered(one, note)).toContain(cause);
});

test('a pasted object loses what the server set, and lands beside its trigger', () => {
  const pasted = template(
    { namespace: undefined, uid: 'u', resourceVersion: '1', creationTimestamp: null },
    { status: {}, data: { gone: null } },
  );
  expect(rendered(JSON.parse(JSON.stringify(pasted)))).toEqual({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: {
      namespace: 'owners',
      name: 'd',
      annotations: {
        'sexton.dev/generated-by': 'g',
        'sexton.dev/generated-for': 'ServiceAccount owners/owner',
      },
    },
    data: {},
  });
});

test.each([
  [
    template({}, { kind: 'Secret', data: { password: 'Y2FuYXJ5' } }),
    /^data.password: This is a secret value/,
  ],
  [
    template({}, { kind: 'Secret', data: undefined, stringData: 'canary' }),
    /^stringData: This is a secret value/,
  ],
  [
    template({}, { spec: { env: [{ name: 'API_TOKEN', value: 'canary' }] } }),
    /^spec.env.0.value: This is a secret/,
  ],
  [template({}, { data: { run: `echo ${cel('HOME')}` } }), /^data.run: Unknown name "HOME".*For a plain/],
  [template({}, { data: { a: cel('object.kind') } }), /Start from "trigger"/],
  [template({}, { data: { a: cel('1').slice(0, -1) } }), /never closed/],
  [template({}, { data: { [NOTE]: 'a' } }), /A key takes no placeholder/],
  [template({}, { kind: NOTE }), /^kind: This field takes no placeholder/],
  [template({}, { kind: 'secret', data: { a: 'Y2FuYXJ5' } }), /^data.a: This is a secret value/],
  [
    template({}, { kind: 'Secrte', data: undefined, stringData: { a: 'canary' } }),
    /^stringData.a: This is a secret value/,
  ],
  [template({ lables: {} }), /^metadata.lables: Unknown field. Did you mean "labels"/],
  [template({}, { spec: { big: 2 ** 60 } }), /^spec.big: .*quotes/],
  [
    template({}, { data: { a: cel('trigger.metadata.labels') } }),
    /^data.a: This gives a map, and must give text/,
  ],
  [template({}, { data: { a: cel('[trigger.kind]') } }), /This gives a list/],
  [template({}, { data: { a: cel('null') } }), /This gives null/],
  [template({}, { data: { a: cel('timestamp(trigger.spec.at)') } }), /This gives a timestamp/],
  [template({}, { data: { a: cel('trigger.metadata.nmae') } }), /Unknown field "nmae". Did you mean "name"/],
  [
    template({}, { data: { a: cel('trigger.metadata.name + 1') } }),
    /"\+" cannot take text and a whole number/,
  ],
  [template({}, { data: { a: cel('1 / 0') } }), /can only fail/],
  [template({ name: `${NOTE}/x` }), /^metadata.name: This can never be an object's name/],
  [template({ namespace: `Team_${NOTE}` }), /^metadata.namespace: This can never be a namespace/],
  [template({ labels: { version: 2 } }), /^metadata.labels.version: Expected text. Write "2"/],
  [template({ labels: { n: cel('trigger.metadata.generation') } }), /^metadata.labels.n: .*string\(/],
  [template({ annotations: ['a'] }), /^metadata.annotations: Expected a mapping/],
  [
    template({ ownerReferences: [{ controler: true }] }),
    /ownerReferences.0.controler: Unknown field. Did you/,
  ],
  [template({ name: undefined }), /^metadata.name: This field is required/],
])('a template is refused: %#', (one, message) => {
  const errors = errorsOf(JSON.parse(JSON.stringify(one)));
  expect(errors).toMatch(message);
  expect(errors).not.toMatch(/canary|Y2FuYXJ5/);
});

test('a Secret with no values is a template like any other', () => {
  expect(
    errorsOf(template({}, { kind: 'Secret', data: {}, type: 'kubernetes.io/service-account-token' })),
  ).toBeUndefined();
});

test('a file mode is read as kubectl reads it', () => {
  const text = `
apiVersion: sexton.dev/v1alpha1
kind: generaterule
metadata: {name: g}
spec: {match: {kinds: [ns]}, generate: [{apiVersion: v1, kind: Pod, metadata: {name: p}, mode: 0644, size: 644}]}`;
  expect(readRuleFiles([{ file: 'f', text }]).rules[0].spec.generate).toMatchObject([
    { mode: 420, size: 644 },
  ]);
});

test("a rule's placeholders share one limit on cost, though they did not for the first decider", () => {
  const value = cel("trigger.metadata.annotations.note.upperAscii().startsWith('X')");
  const generate = ['a', 'b', 'c'].map((name) => template({ name }, { data: { value } }));
  const log = new GivenGeneration({ generate }).team({ annotations: { note: 'x'.repeat(500_000) } });
  const failures = (decider) =>
    decideWrites(log.view, 't1', log.now, decider).flatMap(({ reason, detail }) =>
      reason === 'template-failed' ? [detail] : [],
    );
  const overLimit = [expect.stringMatching(/^generate\[2\] .* costs more than 1000000 steps/)];
  expect([2, 2, 1, 2].map(failures)).toEqual([overLimit, overLimit, [], overLimit]);
});

test('two templates cannot always yield one object', () => {
  expect(errorsOf(template({ name: NOTE }), template({ name: NOTE }))).toMatch(
    /generate\[0\] yields this object too/,
  );
  expect(errorsOf(template({ name: NOTE }), template({ name: `${NOTE}-2` }))).toBeUndefined();
});

test.each([
  [['Node'], undefined, ['This field is required, as no Node is in a namespace.']],
  [['Node'], 'nodes', []],
  [['Node', 'Pod'], undefined, []],
  [['Namespace'], undefined, []],
])('for triggers of %j, a template with the namespace %s gives %j', (kinds, namespace, messages) => {
  const spec = { match: { kinds }, generate: [template({ namespace })] };
  expect(resolveRuleKinds(spec, BUILT_IN_KINDS).errors.map(({ message }) => message)).toEqual(messages);
});

test.each([
  ['Secret', 'trigger.data.password', 1],
  ['Secret', "'x' + trigger.data['tls.crt']", 1],
  ['Secret', 'size(trigger.data)', 0],
  ['ConfigMap', 'trigger.data.colour', 0],
])('for a %s, the placeholder %s gives %i errors', (kind, expression, count) => {
  const spec = { match: { kinds: [kind] }, generate: [template({}, { data: { a: cel(expression) } })] };
  expect(resolveRuleKinds(spec, BUILT_IN_KINDS).errors).toHaveLength(count);
});
