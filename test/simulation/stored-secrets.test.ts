import { canonicalJson } from '@sexton/model';
import { expect, test } from 'vitest';
import { storeOn } from './forgery.ts';
import { recorded } from './recorded.ts';

const CANARY = 'hunter2-canary';

/** A log with a deleted ConfigMap whose body was stored as it came, as an older release would have. */
async function withStored(data, fields = {}) {
  const { world, answers } = await recorded({ rules: 0 });
  const identity = { kind: 'ConfigMap', namespace: 'apps', name: 'old', uid: 'old' };
  const body = canonicalJson({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'old' },
    data,
    ...fields,
  });
  const facts = {
    resourceVersion: '1',
    createdAt: '2020-01-01T00:00:00.000Z',
    terminating: false,
    finalizers: [],
    owners: [],
    keptBy: null,
    partOf: null,
    implicitOwner: null,
    redacted: [],
  };
  const append = (entry) => storeOn(world.database, world.timeline).append((log) => log.add(entry, body));
  await append({ type: 'observed', ...identity, ...facts });
  await world.timeline.advance(2000);
  return { answers, remove: () => append({ type: 'gone', ...identity, evidence: 'event', notBefore: null }) };
}

test('history and restore do not serve a password that is in the log', async () => {
  const { answers, remove } = await withStored({
    'app.yaml': `host: db\npassword: ${CANARY}\n`,
    colour: 'red',
  });
  await remove();
  const history = await answers.history({ object: 'old' });
  const { items } = await answers.restore({ object: 'old', yaml: true });
  expect(history.yaml).toContain('host: db\n    password: [redacted]\n');
  expect(items).toMatchObject([{ state: 'incomplete', warnings: [{ code: 'redacted' }] }]);
  expect(items[0].manifest.data).toEqual({ colour: 'red' });
  expect(JSON.stringify([history, items])).not.toContain(CANARY);
});

test("a backtest's condition cannot read a password that is in the log", async () => {
  const { answers } = await withStored({ password: CANARY });
  const spec = {
    match: { kinds: ['ConfigMap'], condition: "object.data.password.startsWith('hunter')" },
    when: { expired: { after: '1h' } },
    grace: '0s',
  };
  const text = JSON.stringify({
    apiVersion: 'sexton.dev/v1alpha1',
    kind: 'CleanupRule',
    metadata: { name: 'r' },
    spec,
  });
  expect(await answers.backtest({ files: [{ file: 'r.json', text }] })).toMatchObject({
    items: [],
    held: [{ name: 'old', reason: 'condition-redacted' }],
  });
});

test.each([
  ['its status', { status: { token: CANARY } }, 'ready'],
  [
    "kubectl's copy of it",
    { metadata: { annotations: { 'a/last-applied': `{"token":"${CANARY}"}` } } },
    'ready',
  ],
  ['an annotation of its own', { metadata: { annotations: { 'a/token': CANARY } } }, 'incomplete'],
])('an object lacks only what it needs back: a secret in %s', async (_, fields, state) => {
  const { answers, remove } = await withStored({}, fields);
  await remove();
  const { items } = await answers.restore({ object: 'old' });
  expect([items[0].state, JSON.stringify(items).includes(CANARY)]).toEqual([state, false]);
});
