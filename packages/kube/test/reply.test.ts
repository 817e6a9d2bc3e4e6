import { expect, test } from 'vitest';
import { toFailure } from '../src/reply.ts';

test("a server's message is kept, less the secrets that it quotes", () => {
  const message = 'conversion webhook for Widget failed on {"host":"db","password":"hunter2"}';
  expect(toFailure({ status: 500, json: { kind: 'Status', message } }).message).toBe(
    'conversion webhook for Widget failed on {"host":"db","password":"[redacted]"}.',
  );
});
