import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { defineResource, toControllerCode } from '../src/index.ts';

const codeOf = (more) =>
  toControllerCode({ name: 'a', for: { kinds: ['ns'] }, reconcile: () => ({}), ...more });
const run = (reconcile) => codeOf({ reconcile }).reconcile(() => [{}, { now: new Date(0) }]);

let count = 0;
const swallowing = (use) => () => {
  try {
    use();
  } catch {}
  return {};
};

test.each([
  ['impure', /Date\.now\(\).*Use context\.now/, () => ({ status: { at: Date.now() } })],
  ['impure', /new Date\(\)/, () => ({ status: { at: new Date() } })],
  ['impure', /Math\.random\(\)/, swallowing(() => Math.random())],
  ['impure', /performance\.now\(\)/, swallowing(() => performance.now())],
  ['impure', /process\.hrtime/, swallowing(() => process.hrtime.bigint())],
  ['impure', /crypto\.randomUUID/, swallowing(() => crypto.randomUUID())],
  ['impure', /fetch\(\).*in a resource/, swallowing(() => fetch('data:,'))],
  ['impure', /two answers.*node:crypto/, () => ({ status: { id: randomBytes(8).toString('hex') } })],
  ['impure', /keeps something between runs/, () => ({ status: { count: count++ } })],
  ['threw', /TypeError: .*reading 'size'.*\[run-code\.test\.ts:\d+\]/, (object) => object.spec.size],
  ['invalid', /must be synchronous/, async () => Promise.reject(new Error('Never unhandled.'))],
  ['invalid', /returned undefined.*return \{\}/, () => {}],
  ['invalid', /not JSON.*BigInt/, () => ({ status: { size: 1n } })],
  ['invalid', /"resources" is of the type Promise/, () => ({ resources: Promise.reject(new Error('No.')) })],
  ['invalid', /"resources" is of the type Map/, () => ({ resources: new Map([['a', {}]]) })],
  ['invalid', /It is of the type Error/, () => new Error('Returned, not thrown.')],
  ['invalid', /It is of the type Generator/, function* () {}],
  ['timed-out', /within 1 s/, () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)],
])('%s: %s', (reason, detail, reconcile) => {
  const before = [Date, Date.now, Math.random, fetch];
  expect(run(reconcile)).toEqual({ type: 'failed', reason, detail: expect.stringMatching(detail) });
  expect([Date, Date.now, Math.random, fetch]).toEqual(before);
});

test('dates that are given work as ever', () => {
  const reconcile = (_object, { now }) => ({
    status: { isDate: now instanceof Date, at: new Date(+now + Date.UTC(2030, 0)) },
  });
  expect(run(reconcile).json).toBe('{"status":{"isDate":true,"at":"2030-01-01T00:00:00.000Z"}}');
});

const call = (definition, method, confirmed = null) =>
  codeOf({ resources: [defineResource({ name: 'b', create() {}, remove() {}, ...definition })] }).call(
    { resource: 'b', method, key: 'k', input: '{"size":2}', confirmed },
    new AbortController().signal,
  );

test('the secret parts of a result are taken out, in lists too', async () => {
  const create = () => ({ url: 'u', code: 'canary', users: [{ name: 'n', pin: 1234 }] });
  expect((await call({ create, secret: ['code', 'users.pin', 'not.there'] }, 'create')).result).toEqual({
    url: 'u',
    code: '[redacted]',
    users: [{ name: 'n', pin: '[redacted]' }],
  });
});

test('an update is told what went before, and the last result stands if it returns none', async () => {
  const seen = [];
  const update = (input, { key, previous }) => void seen.push(input, key, previous.input);
  expect((await call({ update }, 'update', '{"input":{"size":1},"result":"url"}')).result).toBe('url');
  expect(seen).toEqual([{ size: 2 }, 'k', { size: 1 }]);
});

test('a result that is too large to record is a failure', async () => {
  expect((await call({ create: () => 'x'.repeat(70_000) }, 'create')).message).toContain('over 64 KB');
});
