import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalJson, sameJson } from '../src/json/canonical-json.ts';
import { parseJson } from '../src/json/parse-json.ts';
import { toObservation } from '../src/objects/observation.ts';
import { parseRedactedField } from '../src/objects/redacted-field.ts';
import { EMPTY_HEAD, sealRecords } from '../src/records/chain.ts';

const SECRET = 'hunter2-canary';
const encoded = Buffer.from(SECRET).toString('base64');
const APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

function observe(kind, { metadata, ...rest }, fields = []) {
  const object = { metadata: { name: 'n', uid: 'u', resourceVersion: '1', ...metadata }, ...rest };
  return toObservation({ kind, version: 'v1' }, object, fields.map(parseRedactedField));
}

const withEnv = (name, value = SECRET) => ({ spec: { containers: [{ env: [{ name, value }] }] } });
const ENV_VALUE = '/spec/containers/0/env/0/value';

test.each([
  ['data', 'Secret', { data: { 'a/b': encoded } }, ['/data/a~1b']],
  ['stringData', 'Secret', { stringData: { a: SECRET } }, ['/stringData/a']],
  [
    'a last-applied annotation',
    'Secret',
    { metadata: { annotations: { [APPLIED]: `{"stringData":{"old":"${SECRET}"}}` } } },
    [expect.stringContaining('last-applied')],
  ],
  [
    'a copy in any annotation',
    'Secret',
    { data: { a: encoded }, metadata: { annotations: { note: `it is ${SECRET}` } } },
    ['/data/a', '/metadata/annotations/note'],
  ],
  [
    'a Secret within another object',
    'Work.example.com',
    { spec: { manifests: [{ apiVersion: 'v1', kind: 'Secret', data: { a: encoded } }] } },
    ['/spec/manifests/0/data/a'],
  ],
  ...[
    'DB_PASSWORD',
    'apiKey',
    'GITHUB_TOKEN',
    'AWS_SECRET_ACCESS_KEY',
    'MYSQL_PWD',
    'SENTRY_DSN',
    'encryptionKey',
    'SSHKEY',
    'KEY_BASE64',
    'REDIS_PASS1',
    'DB_PW',
  ].map((name) => [`the variable ${name}`, 'Pod', withEnv(name), [ENV_VALUE]]),
  ['a connection string', 'Pod', withEnv('DB', `jdbc:postgresql://db/x?password=${SECRET}`), [ENV_VALUE]],
  [
    'a recorded command line',
    'Pod',
    { ...withEnv('TOKEN'), metadata: { annotations: { 'kubernetes.io/change-cause': SECRET } } },
    [expect.stringContaining('change-cause'), ENV_VALUE],
  ],
  ['a URL with a password', 'Pod', withEnv('DATABASE_URL', `postgres://u:${SECRET}@db/x`), [ENV_VALUE]],
  [
    "a chart's map of variables",
    'Release.example.com',
    { spec: { extraEnv: { TOKEN: SECRET, A: 'b' } } },
    ['/spec/extraEnv/TOKEN'],
  ],
  [
    'a variable that only the last-applied annotation still has',
    'Pod',
    { metadata: { annotations: { [APPLIED]: JSON.stringify(withEnv('TOKEN')) } } },
    [expect.stringContaining('last-applied')],
  ],
])('%s is redacted, and the path is recorded', (_, kind, object, redacted) => {
  const { facts, body } = observe(kind, object);
  expect(facts.redacted).toEqual(redacted);
  expect(body.includes(SECRET) || body.includes(encoded)).toBe(false);
});

test('a field that the operator names is redacted in that kind alone, and in its copies', () => {
  const object = () => ({
    data: { 'app.env': SECRET, other: 'x' },
    metadata: { annotations: { [APPLIED]: `{"data":{"app.env":"${SECRET}"}}` } },
  });
  const fields = ['ConfigMap:data["app.env"]'];
  expect(observe('ConfigMap', object(), fields).body).not.toContain(SECRET);
  expect(observe('ConfigMap', object(), fields).body).toContain('"other":"x"');
  expect(observe('Other', object(), fields).facts.redacted).toEqual([]);
});

test.each([
  'ConfigMap',
  'cm:',
  'cm:metadata.name',
  'cm:metadata.labels.a',
  'cm:metadata.annotations["sexton.dev/keep"]',
  'cm:data[',
])('the field %s cannot be redacted', (text) => expect(() => parseRedactedField(text)).toThrow(/^Cannot/));

test('ordinary variables and references to Secrets are kept', () => {
  const env = [
    { name: 'KEYBOARD', value: 'us' },
    { name: 'TOKEN', valueFrom: { secretKeyRef: { name: 's', key: 'k' } } },
  ];
  expect(observe('Pod', { spec: { containers: [{ env }] } }).facts.redacted).toEqual([]);
});

test('a list and a watch give the same record', () => {
  const managedFields = () => [{ manager: 'm', fieldsV1: { 'f:data': {} } }];
  const listed = observe('Deployment.apps', {
    spec: { a: 1, b: 2 },
    metadata: { managedFields: managedFields() },
  });
  const watched = observe('Deployment.apps', {
    kind: 'Deployment',
    apiVersion: 'apps/v1',
    metadata: { managedFields: managedFields() },
    spec: { b: 2, a: 1 },
  });
  expect(listed).toEqual(watched);
  expect(parseJson(listed.body).metadata.managedFields).toEqual([{ manager: 'm' }]);
});

test('an object that nests as deep as the API server allows is recorded, without its depths', () => {
  const { facts } = observe('Widget.example.com', {
    spec: parseJson(`${'{"a":'.repeat(10_000)}1${'}'.repeat(10_000)}`),
  });
  expect(facts.redacted).toEqual([`/spec${'/a'.repeat(500)}`]);
});

test('JSON survives a round trip, with 64-bit integers and any text', () => {
  const big = fc.bigInt({ min: 2n ** 53n, max: 2n ** 63n }).chain((value) => fc.constantFrom(value, -value));
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('bigint0:1', '":12345678901234567890', '__proto__', '\\'),
  );
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      big,
      text,
      fc.integer(),
      fc.constantFrom(null, true, 0.1234567890123456, 1e300),
      fc.array(tie('json')),
      fc.dictionary(text, tie('json')),
    ),
  }));
  fc.assert(
    fc.property(json, json, (value, other) => {
      expect(sameJson(parseJson(canonicalJson([value])), [value])).toBe(true);
      expect(sameJson(value, other)).toBe(canonicalJson(value) === canonicalJson(other));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('an escaped key is not taken for an earlier one that has a backslash', () => {
  for (const key of ['x\\', 'x\n', 'x"'])
    expect(Object.keys(parseJson(JSON.stringify({ before: 1, [key]: 2 })))).toEqual(['before', key]);
});

test('the hash of a record is the one that docs/reference/log-format.md describes', () => {
  const sha256 = (text) => createHash('sha256').update(text).digest('hex');
  const record = {
    position: 1,
    at: '2030-01-01T00:00:00.000Z',
    build: 'b',
    process: 'p',
    entry: { type: 'heartbeat', role: 'watcher' },
    body: '{}',
  };
  const envelope =
    '{"at":"2030-01-01T00:00:00.000Z","build":"b","data":{"role":"watcher"},"position":1,"process":"p","subject":null,"type":"heartbeat","version":2}';
  expect(sealRecords(EMPTY_HEAD, [record])[0].hash).toBe(
    sha256(`${'0'.repeat(64)}\n${envelope}\n${sha256('{}')}`),
  );
});
