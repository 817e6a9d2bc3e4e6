import { cleanupController, releaseController } from '@sexton/controllers';
import { FINALIZER, Problem, targetOf } from '@sexton/model';
import { rowOf } from '@sexton/state';
import { expect, test, vi } from 'vitest';
import { PERSON } from '../../../test/support/given.ts';
import { entriesIn, executorOn } from '../../../test/support/given-executor.ts';
import { GivenStore } from '../../../test/support/given-store.ts';

const { signal } = new AbortController();
const failed = (reason, message = 'No.') => ({ type: 'failed', reason, message });
const DONE = { type: 'done', object: {} };

const releaseOf = (uid, kind = 'ConfigMap') => ({
  by: PERSON,
  target: { kind, namespace: 'apps', name: uid, uid, resourceVersion: '1' },
  finalizers: [FINALIZER],
});

test.each([
  [1000, [5]],
  [40, [2, 2, 1]],
])(
  'at %i requests a second, five attempts are committed as %j, each before its request',
  async (rate, expected) => {
    const given = await new GivenStore().save();
    const [commits, recordedAtSend] = [[], []];
    const append = given.store.append.bind(given.store);
    let attempts = 0;
    given.store.append = (work) =>
      append((log) => {
        const add = vi.spyOn(log, 'add');
        const result = work(log);
        const count = add.mock.calls.filter(([{ type }]) => type === 'attempt').length;
        if (count > 0) commits.push(count);
        attempts += count;
        return result;
      });
    const patch = async () => recordedAtSend.push(attempts) && DONE;
    const subjects = [...'abcde'].map((uid) => releaseOf(uid));
    await Promise.all(executorOn(given, { patch }, rate).execute(releaseController, subjects, { signal }));
    expect(commits).toEqual(expected);
    expect(recordedAtSend.map((count, index) => count > index)).toEqual(subjects.map(() => true));
  },
);

test('a request with no reply yet holds up no other of its batch, and one subject is attempted once', async () => {
  const given = await new GivenStore().save();
  const patch = (_info, { uid }) => (uid === 'slow' ? new Promise(() => {}) : Promise.resolve(DONE));
  const subjects = ['slow', 'slow', 'quick'].map((uid) => releaseOf(uid));
  const [, ...others] = executorOn(given, { patch }).execute(releaseController, subjects, { signal });
  expect(await Promise.all(others)).toMatchObject([
    { type: 'later', gate: { reason: 'attempt-open' } },
    { type: 'sent' },
  ]);
  expect(await entriesIn(given.store, 'outcome')).toMatchObject([{ uid: 'quick', result: 'done' }]);
});

test('nothing is sent if the attempt cannot be committed', async () => {
  const given = await new GivenStore().save();
  given.store.append = () => Promise.reject(new Problem('unavailable', 'The store is away.'));
  const patch = vi.fn();
  const [execution] = executorOn(given, { patch }).execute(releaseController, [releaseOf('a')], { signal });
  await expect(execution).rejects.toThrow('The store is away.');
  expect(patch).not.toHaveBeenCalled();
});

test("a worker's outcome is recorded once an outage is over", async () => {
  const given = await new GivenStore().orphaned().heartbeat().save();
  const cluster = {
    async delete() {
      vi.spyOn(given.store, 'append').mockRejectedValueOnce(new Problem('unavailable', 'The store is away.'));
      return { type: 'deleted' };
    },
  };
  await Promise.all(executorOn(given, cluster).execute(cleanupController, ['d'], { signal }));
  expect(await entriesIn(given.store, 'outcome')).toMatchObject([{ uid: 'd', result: 'deleted' }]);
});

test('an object that conflicts five times in a row is left alone for a while', async () => {
  const given = await new GivenStore().save();
  const reader = { kindOf: () => ({}), reread: async (subject) => () => subject };
  const executor = executorOn(given, { patch: async () => ({ type: 'conflict' }) });
  await Promise.all(executor.execute(releaseController, [releaseOf('a')], { signal, reader }));
  expect(await entriesIn(given.store, 'outcome')).toMatchObject([
    ...Array(4).fill({ result: 'conflict', retryAt: null }),
    { failure: { reason: 'contended' }, retryAt: expect.any(String) },
  ]);
});

test.each([
  ['plain', 'invalid', 'It quotes hunter2.'],
  ['secret', 'throttled', 'It quotes hunter2.'],
  ['secret', 'invalid', "The server's message is withheld, as the object holds secret values."],
  ['unseen', 'invalid', "The server's message is withheld, as the object may hold secret values."],
])('for a %s object, a refusal as %s is recorded as: %s', async (uid, reason, message) => {
  const given = new GivenStore().configMap('plain');
  given.see(
    'Secret',
    { namespace: 'apps', name: 'secret', uid: 'secret' },
    { data: { key: 'aHVudGVyMg==' } },
  );
  const reply = failed(reason, 'It quotes hunter2.');
  const executor = executorOn(await given.save(), { patch: async () => reply });
  expect(await Promise.all(executor.execute(releaseController, [releaseOf(uid)], { signal }))).toMatchObject([
    { reply },
  ]);
  expect(await entriesIn(given.store, 'outcome')).toMatchObject([{ failure: { reason, message } }]);
});

test("a status is written to nothing but Sexton's own rules", () => {
  const given = new GivenStore().configMap('a');
  const target = targetOf(rowOf(given.view, 'objects', 'a'));
  expect(() => executorOn(given, {}).writeRuleStatus({ kind: 'ConfigMap' }, target, {}, signal)).toThrow(
    'is not a rule',
  );
});
