import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { loadKubeContext } from '../src/kubeconfig.ts';

const homeDir = mkdtempSync(join(tmpdir(), 'sexton-test-'));
afterAll(() => rmSync(homeDir, { recursive: true }));

const CONFIG = `current-context: staging
contexts: [{name: staging, context: {cluster: c, user: u}}]
clusters: [{name: c, cluster: {server: "https://one.invalid", certificate-authority: ca.crt}}]
users: [{name: u, user: {token: hunter2}}]
`;

function file(name, content) {
  writeFileSync(join(homeDir, name), content);
  return join(homeDir, name);
}
const load = (source) => loadKubeContext({ env: {}, homeDir, ...source });

test.each([
  ['plain', CONFIG],
  [
    'with a byte order mark, CRLF and empty documents',
    `\uFEFF---\r\n---\r\n${CONFIG.replaceAll('\n', '\r\n')}---\r\n`,
  ],
  ['in UTF-16', Buffer.from(`\uFEFF${CONFIG}`, 'utf16le')],
])('a kubeconfig that is %s is read, with paths relative to it', (_, content) => {
  expect(load({ kubeconfig: file('config', content) })).toMatchObject({
    name: 'staging',
    cluster: { server: 'https://one.invalid', 'certificate-authority': join(homeDir, 'ca.crt') },
    user: { token: 'hunter2' },
  });
});

test('of the files in KUBECONFIG, the first to define a name wins, and missing ones are skipped', () => {
  const first = file('first', 'clusters: [{name: c, cluster: {server: "https://first.invalid"}}]');
  const context = load({
    env: { KUBECONFIG: [join(homeDir, 'missing'), first, file('second', CONFIG)].join(':') },
  });
  expect(context.cluster.server).toBe('https://first.invalid');
});

test('in a pod it uses the service account, and otherwise it never guesses at a server', () => {
  expect(load({ env: { KUBERNETES_SERVICE_HOST: 'fd00::1' } }).cluster.server).toBe('https://[fd00::1]:443');
  expect(() => load({})).toThrow('There is no kubeconfig');
});

test.each([
  [CONFIG, 'stagin', 'has no context named "stagin". Did you mean "staging"?'],
  ['', undefined, 'has no current-context'],
  [CONFIG.replace('hunter2}', '"hunter2}'), undefined, 'not valid YAML at line'],
  ['users: hunter2', undefined, 'users is missing or of the wrong type'],
])('an error names the cause and never quotes the file (%#)', (content, context, message) => {
  const attempt = () => load({ kubeconfig: file('bad', content), context });
  expect(attempt).toThrow(message);
  expect(attempt).not.toThrow('hunter2');
});
