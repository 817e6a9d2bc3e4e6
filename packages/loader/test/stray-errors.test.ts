import { expect, test } from 'vitest';
import { defineResource, describeStrayError, toControllerCode } from '../src/index.ts';

test("what a controller leaves running is traced to it, without secrets, and Sexton's own work is not", async () => {
  const strays = [];
  const note = () => void strays.push(describeStrayError('No https://me:canary-secret@example.com'));
  const create = (_input, { signal }) => {
    signal.addEventListener('abort', note);
    queueMicrotask(note);
  };
  const code = toControllerCode(
    {
      name: 'a',
      for: { kinds: ['ns'] },
      resources: [defineResource({ name: 'b', create, remove() {} })],
      reconcile: () => void queueMicrotask(note),
    },
    { file: 'a.ts', hash: 'h' },
  );
  const timeout = new AbortController();
  code.reconcile(() => []);
  await code.call({ resource: 'b', method: 'create', key: 'k', input: '1', confirmed: null }, timeout.signal);
  timeout.abort();
  note();
  const stray = { file: 'a.ts', error: 'No https://me:[redacted]@example.com' };
  expect(strays).toEqual([stray, stray, stray, undefined]);
});
