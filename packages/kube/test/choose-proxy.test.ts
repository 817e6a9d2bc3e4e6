import { expect, test } from 'vitest';
import { chooseProxy } from '../src/choose-proxy.ts';

const chosen = (server, env, proxyUrl?) => chooseProxy(new URL(server), proxyUrl, env)?.href ?? null;

test.each([
  ['https://k.test', { HTTPS_PROXY: 'http://a:1', https_proxy: 'http://b:1' }, 'http://a:1/'],
  ['https://k.test', { HTTPS_PROXY: '', https_proxy: 'b:1' }, 'http://b:1/'],
  ['https://k.test', { HTTP_PROXY: 'http://a:1', ALL_PROXY: 'http://a:1' }, null],
  ['http://k.test', { HTTP_PROXY: 'socks5://a:1', HTTPS_PROXY: 'http://b:1' }, 'socks5://a:1'],
  ['https://k.test', { HTTPS_PROXY: 'http://a:1', no_proxy: 'k.test' }, null],
])('for %s, %j gives %s', (server, env, proxy) => {
  expect(chosen(server, env)).toBe(proxy);
});

test.each([
  ['localhost:6443', '', true],
  ['127.0.0.2', '', true],
  ['[::1]', '', true],
  ['api.corp.test', '', false],
  ['api.corp.test', '*', true],
  ['10.0.0.1', '*', true],
  ['api.corp.test', 'other.test, CORP.test ,', true],
  ['corp.test', 'corp.test', true],
  ['corp.test', '.corp.test', false],
  ['api.corp.test', '.corp.test', true],
  ['api.corp.test', '*.corp.test', true],
  ['notcorp.test', 'corp.test', false],
  ['api.corp.test:6443', 'corp.test:6443', true],
  ['api.corp.test', 'corp.test:6443', false],
  ['api.corp.test', 'corp.test:443', true],
  ['10.96.0.1', '10.96.0.0/12', true],
  ['10.112.0.1', '10.96.0.0/12', false],
  ['10.96.0.1', '10.96.0.1:443', true],
  ['10.96.0.1', '0.1,10.96.0.0/99,x/8', false],
  ['[fd00::1]', 'fd00::/8', true],
  ['[fd00::1]:6443', '[fd00:0::1]:6443', true],
  ['[fd00::1]', 'fd00::1', true],
])('https://%s with NO_PROXY=%s is reached directly: %s', (host, NO_PROXY, isDirect) => {
  expect(chosen(`https://${host}`, { HTTPS_PROXY: 'http://a:1', NO_PROXY }) === null).toBe(isDirect);
});

test("a kubeconfig's proxy is used whatever the environment says", () => {
  expect(chosen('https://127.0.0.1', { HTTPS_PROXY: 'http://a:1', NO_PROXY: '*' }, 'socks5://b:1')).toBe(
    'socks5://b:1',
  );
});

test('a proxy that cannot be used is refused, and not quoted', () => {
  expect(() => chosen('https://k.test', { HTTPS_PROXY: 'ftp://me:hunter2@a' })).toThrow(
    /^HTTPS_PROXY is not an http(?!.*hunter2)/,
  );
});
