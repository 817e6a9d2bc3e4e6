import { operationsOn } from '@sexton/protocol';
import { expect, test, vi } from 'vitest';
import { GivenStore } from '../../../test/support/given-store.ts';
import { localAuthenticator, tokenAuthenticator } from '../src/authenticator.ts';
import { isGranted } from './callers.ts';

function localRequest({ remoteAddress = '127.0.0.1', hostname = 'localhost', headers = {} }) {
  return { socket: { remoteAddress }, protocol: 'http', hostname, host: `${hostname}:7171`, headers };
}

test.each([
  {},
  { remoteAddress: '::1', hostname: '[::1]' },
  { headers: { origin: 'http://localhost:7171' } },
])('with no tokens, the request %j is accepted', async (request) => {
  expect(await localAuthenticator(() => 'operations')(localRequest(request))).toBe('operations');
});

test.each([
  { remoteAddress: '192.0.2.1' },
  { hostname: 'example.com' },
  { headers: { origin: 'http://example.com' } },
  { headers: { 'sec-fetch-site': 'cross-site' } },
])('with no tokens, the request %j is refused', async (request) => {
  await expect(localAuthenticator(() => 'operations')(localRequest(request))).rejects.toMatchObject({
    kind: 'forbidden',
  });
});

/** Kubernetes knows one token, `good`, which is alice's. She may pause. */
async function withTokens() {
  const { store, time } = await new GivenStore().save();
  const reviewer = {
    authenticate: vi.fn(async (token) =>
      token === 'good' ? { type: 'caller', username: 'alice', attributes: {} } : { type: 'nobody' },
    ),
    authorize: async (_caller, right) => ({
      type: isGranted(['update pauses'], right) ? 'allowed' : 'denied',
    }),
  };
  const runtime = { clock: time, logger: { warn() {} } };
  const authenticate = tokenAuthenticator(() => operationsOn(store, time, 'token'), store, reviewer, runtime);
  return { reviewer, send: (authorization) => authenticate({ headers: { authorization } }) };
}

test.each([undefined, 'Basic good', 'Bearer', 'Bearer unknown'])(
  'the Authorization header %j gets a 401',
  async (header) => {
    await expect((await withTokens()).send(header)).rejects.toMatchObject({ status: 401 });
  },
);

test("a command is recorded under the token's name, whatever name the request gives", async () => {
  const operations = await (await withTokens()).send('Bearer good');

  expect((await operations.pause(null, 'bob')).pause.by).toEqual({ username: 'alice', via: 'token' });
  await expect(operations.ingest([])).rejects.toMatchObject({ kind: 'forbidden' });
});

test('concurrent requests with one token share one review', async () => {
  const { send, reviewer } = await withTokens();

  await Promise.all([send('Bearer good'), send('Bearer good')]);

  expect(reviewer.authenticate).toHaveBeenCalledTimes(1);
});

test('a review that fails refuses the request, and is made again for the next one', async () => {
  const { send, reviewer } = await withTokens();
  reviewer.authenticate.mockResolvedValueOnce({ type: 'failed', reason: 'forbidden', message: 'No.' });

  await expect(send('Bearer good')).rejects.toThrow('Sexton needs the ClusterRole system:auth-delegator.');
  await expect(send('Bearer good')).resolves.toHaveProperty('status');
});
