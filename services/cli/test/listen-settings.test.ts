import { expect, test } from 'vitest';
import { readListenSettings } from '../src/settings/listen-settings.ts';

test.each([
  [{}, false],
  [{ listen: 'localhost:80' }, false],
  [{ listen: '[::1]:80' }, false],
  [{ auth: 'kubernetes' }, true],
  [{ listen: ':80' }, true],
  [{ listen: '[::]:80' }, true],
  [{ listen: '127.0.0.1.example.com:80' }, true],
])('with %j, that the API takes tokens is %s', (flags, takesTokens) => {
  expect(readListenSettings(flags, true).takesTokens).toBe(takesTokens);
});

test('a base path is taken with or without its slashes, and may not hide a route', () => {
  const read = (basePath) => readListenSettings({ basePath }, true).basePath;
  expect(['/ops/sexton', 'ops/sexton/', '/'].map(read)).toEqual(['/ops/sexton', '/ops/sexton', undefined]);
  expect(() => read('https://example.com/sexton')).toThrow('takes a path such as /sexton');
  expect(readListenSettings({ basePath: '/sexton' }, true).takesTokens).toBe(true);
  expect(() => read('/api/sexton')).toThrow('serves something else there');
});
