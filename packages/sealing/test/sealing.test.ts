import { decodeText, parseJson, replaceAt, toObservation } from '@sexton/model';
import { expect, test } from 'vitest';
import { newKey } from '../../../test/support/age-key.ts';
import { checkRecipients, openerFor, sealer } from '../src/index.ts';

const [first, second, other] = [await newKey(), await newKey(), await newKey()];
const seal = sealer([first.recipient, second.recipient]);

const objectWith = (kind, fields) => ({
  apiVersion: 'v1',
  kind,
  metadata: { uid: 'u', name: 'a', resourceVersion: '1' },
  ...fields,
});
const sealed = (object, paths = []) =>
  seal(
    toObservation(
      { kind: object.kind, version: 'v1' },
      structuredClone(object),
      paths.map((path) => ({ kind: object.kind, path })),
    ),
  );
const secretWith = (password) => sealed(objectWith('Secret', { data: { password } }));

test.each([
  ['a Secret', objectWith('Secret', { data: { 'a/b~c': 'c2VjcmV0', empty: '' } }), []],
  [
    'text and arguments',
    objectWith('Pod', { args: ['--token', 'hunter22'], file: 'a: 1\npassword: é😀hunter22\n' }),
    [],
  ],
  ['JSON within text', objectWith('ConfigMap', { data: { json: '{ "password" : "hunter22" }' } }), []],
  [
    'a field within another',
    objectWith('Widget', { spec: { big: 2n ** 60n + 1n, b: [1] } }),
    [['spec', 'big'], ['spec']],
  ],
])('either key brings back exactly what was redacted from %s', async (_name, object, paths) => {
  const observation = await sealed(object, paths);
  expect(observation.body).toContain('[redacted]');
  for (const { identity } of [first, second]) {
    const body = parseJson(observation.body);
    replaceAt(body, await (await openerFor(identity))(observation.facts, observation.sealed));
    expect(body).toEqual(object);
  }
});

test('a ciphertext tells neither whether a guess is right nor how long a password is', async () => {
  const texts = (await Promise.all(['a', 'a', 'a'.repeat(200)].map(secretWith))).map(
    ({ sealed }) => sealed.ciphertext,
  );
  expect([new Set(texts).size, new Set(texts.map(({ length }) => length)).size]).toEqual([3, 1]);
});

test('an object with no secret gets no seal', async () => {
  expect((await sealed(objectWith('ConfigMap', { data: { colour: 'red' } }))).sealed).toBeUndefined();
});

test('values open only with their key, undamaged, and for their own object', async () => {
  const { facts, sealed } = await secretWith('a');
  const [open, openWithOther] = [await openerFor(first.identity), await openerFor(other.identity)];
  await expect(openWithOther(facts, sealed)).rejects.toThrow(`it is the key for ${other.recipient}`);
  await expect(open({ ...facts, namespace: 'theirs' }, sealed)).rejects.toThrow('damaged');
  await expect(open(facts, { ...sealed, ciphertext: sealed.ciphertext.slice(0, -8) })).rejects.toThrow(
    'damaged',
  );
});

const FILE = `# created: today\n# public key: ${first.recipient}\n${first.identity}\n`;
test.each([
  ['with CRLF and a BOM', Buffer.from(`\ufeff${FILE.replaceAll('\n', '\r\n')}`)],
  ['as UTF-16', Buffer.from(`\ufeff${FILE}`, 'utf16le')],
  ['in lower case, indented', Buffer.from(`  ${first.identity.toLowerCase()}  `)],
  ['after another key', Buffer.from(`${other.identity}\n\n${FILE}`)],
])('an identity file can be saved %s', async (_name, bytes) => {
  const { facts, sealed } = await secretWith('a');
  expect(await (await openerFor(decodeText(bytes)))(facts, sealed)).toEqual([['/data/password', 'a']]);
});

test.each([
  ['# nothing', 'holds no key'],
  [first.recipient, 'That is a public key'],
  ['-----BEGIN AGE ENCRYPTED FILE-----', 'The file is encrypted'],
  [`#\n${first.identity.slice(0, -1)}`, 'Line 2 of --identity is not an age private key'],
])('a bad identity file is refused, and not quoted (%#)', async (text, message) => {
  const error = await openerFor(text).catch((error) => error);
  expect(error.message).toContain(message);
  expect(error.message).not.toContain(first.identity.slice(20, 40));
});

test('--seal-to takes public keys, and never repeats a private one', async () => {
  expect(await checkRecipients([first.recipient.toUpperCase(), first.recipient])).toEqual([first.recipient]);
  await expect(checkRecipients([first.recipient.slice(0, -1)])).rejects.toThrow('is not one');
  await expect(checkRecipients([first.identity])).rejects.toThrow(/^--seal-to was given a private key[^1]*$/);
});
