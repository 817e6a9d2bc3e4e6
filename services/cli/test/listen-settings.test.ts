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
