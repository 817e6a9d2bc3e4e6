import { MARKS } from '@sexton/model';
import { replay } from '@sexton/verify';
import { expect, test } from 'vitest';
import { teardownOf } from './commands/commands.ts';
import { NO_STORY } from './controller-scenes.ts';
import { replayForged, storeOn } from './forgery.ts';
import { World } from './world.ts';

const SLOW = ['example.com/slow'];
const needing = (name) => ({
  annotations: { 'config.kubernetes.io/depends-on': `/namespaces/ops/ConfigMap/${name}` },
});

/** Two ConfigMaps, of which `first` must go before `second`, in their Namespace. */
function installed(seed = 1, isCalm = true, first = {}) {
  const world = new World(seed, { story: NO_STORY, isCalm });
  const { server } = world;
  const input = [
    server.create('Namespace', { name: 'ops' }),
    server.create('ConfigMap', { namespace: 'ops', name: 'second' }),
    server.create('ConfigMap', { namespace: 'ops', name: 'first', ...needing('second'), ...first }),
  ];
  return { world, server, input };
}

/** Runs the real teardown on the simulated clock, and again if it could not report. `meanwhile` is called each second. */
async function tearDown({ world, input }, meanwhile = () => {}) {
  let process = world.run(teardownOf(world, input));
  for (let second = 1; !process.result?.endings; second += 1) {
    if (process.isOver) process = world.run(teardownOf(world, input));
    await world.timeline.advance(1000);
    await meanwhile(second);
    expect(world.violations).toEqual([]);
  }
  const { result, endings } = process.result;
  expect([world.violations, (await replay(storeOn(world.database))).mismatches]).toEqual([[], []]);
  return [
    result,
    ...endings.map(
      ({ name, outcome, reason }) =>
        `${name} ${outcome}${outcome === 'held' || outcome === 'kept' ? ` ${reason}` : ''}`,
    ),
  ];
}

test('under refusals, lost replies and a watcher on the same store, it keeps its order and ends with all gone', async () => {
  for (let seed = 0; seed < 40; seed += 1) {
    const scene = installed(seed, false);
    scene.world.start(['watcher', 'planner', 'worker']);
    let [result] = await tearDown(scene);
    while (result === 'failed') [result] = await tearDown(scene);
    const order = scene.world.requests.filter(({ hasLanded }) => hasLanded).map(({ target }) => target.name);
    expect([result, order], `seed ${seed}`).toEqual(['done', ['first', 'second', 'ops']]);
  }
});

test('a dependent with a finalizer is waited for, named at the timeout, and waited for by the next run too', async () => {
  const scene = installed();
  const ownerReferences = [
    { apiVersion: 'v1', kind: 'ConfigMap', name: 'first', uid: scene.input[2].metadata.uid },
  ];
  scene.server.create('Secret', { namespace: 'ops', name: 'child', ownerReferences, finalizers: SLOW });
  expect(await tearDown(scene)).toEqual([
    'timed-out',
    'first deleted',
    'second not-started',
    'ops not-started',
    'child terminating',
  ]);
  expect(await tearDown(scene)).toContain('child terminating');
  const child = scene.server.get('Secret', 'ops', 'child');
  scene.server.update(child, { finalizers: [], deletionTimestamp: scene.server.now() });
  expect(await tearDown(scene)).toEqual(['done', 'first already-absent', 'second deleted', 'ops deleted']);
});

test('an object that the input tells its installer to leave alone stays, though the live one has no mark', async () => {
  const scene = installed();
  const { metadata, ...second } = scene.input[1];
  scene.input[1] = { ...second, metadata: { ...metadata, annotations: { 'kapp.k14s.io/exists': '' } } };
  expect((await tearDown(scene)).sort()).toEqual([
    'done',
    'first deleted',
    'ops kept takes-protected',
    'second kept keep',
  ]);
});

/** While `first` takes 40 seconds to go, something happens. */
test.each([
  [
    'an extra turns up',
    ({ server }) => server.create('Secret', { namespace: 'ops', name: 'new' }),
    ['failed', 'first deleted', 'second deleted', 'ops held takes-unplanned'],
  ],
  [
    'a pause begins',
    ({ world }) => world.operator.controls.pause(null, 'operator'),
    ['paused', 'first deleted', 'second held paused', 'ops not-started'],
  ],
  [
    'a later object gains a kept dependent',
    ({ server, input: [, { metadata }] }) =>
      server.create('Secret', {
        namespace: 'ops',
        name: 'new',
        annotations: { [MARKS.keep]: 'true' },
        ownerReferences: [{ apiVersion: 'v1', kind: 'ConfigMap', name: 'second', uid: metadata.uid }],
      }),
    ['done', 'first deleted', 'second kept takes-protected', 'ops kept takes-protected'],
  ],
])('%s while a stage is waited for', async (_name, happen, expected) => {
  const scene = installed(1, true, { finalizers: SLOW });
  const meanwhile = (second) =>
    second === 5 ? happen(scene) : second === 40 && scene.server.update(scene.input[2], { finalizers: [] });
  expect(await tearDown(scene, meanwhile)).toEqual(expected);
});

test.each([
  ['gains a keep mark', { [MARKS.keep]: 'true' }, 'keep'],
  ['is taken over by a release', { 'meta.helm.sh/release-name': 'other' }, 'other-installation'],
])('an object that %s in mid-run stays, with what it needs', async (_name, annotations, reason) => {
  const scene = installed(1, true, { finalizers: SLOW });
  const { server, input } = scene;
  const needed = needing('third').annotations;
  input[1] = server.update(input[1], { annotations: needed }) ?? input[1];
  input.push(server.create('ConfigMap', { namespace: 'ops', name: 'third' }));
  const meanwhile = (second) => {
    if (second !== 5) return;
    server.update(input[1], { annotations: { ...needed, ...annotations } });
    server.update(input[2], { finalizers: [] });
  };
  expect(await tearDown(scene, meanwhile)).toEqual([
    'done',
    'first deleted',
    `second kept ${reason}`,
    'third kept needed',
    'ops kept takes-protected',
  ]);
});

test("a wave does not go by the lists that were made around an earlier wave's objects", async () => {
  const scene = installed(1, true, { finalizers: SLOW });
  const { server, input } = scene;
  const { metadata } = server.create('ConfigMap', { namespace: 'ops', name: 'third' });
  input[1] = server.update(input[1], needing('third')) ?? input[1];
  input.push(server.get('ConfigMap', 'ops', 'third'));
  const ownerReferences = [{ apiVersion: 'v1', kind: 'ConfigMap', name: 'third', uid: metadata.uid }];
  const meanwhile = (second) =>
    second === 5
      ? server.create('Secret', {
          namespace: 'ops',
          name: 'new',
          annotations: { [MARKS.keep]: 'true' },
          ownerReferences,
        })
      : second === 40 && server.update(input[2], { finalizers: [] });
  expect(await tearDown(scene, meanwhile)).toContain('third kept takes-protected');
});

test.each([
  [
    'a plan that its survey does not give',
    'unsupported-decision',
    ({ find }) =>
      Object.assign(find('teardown').entry.survey.wanted[1].found.occupant, { keptBy: MARKS.keep }),
  ],
  [
    'a ConfigMap that was passed off as a dead webhook',
    'unsupported-decision',
    ({ find }) => {
      const { uid } = find('teardown').entry.plan.steps.find(({ name }) => name === 'first');
      find('teardown-wave').entry.deadWebhooks.push(uid);
    },
  ],
  ['a wave that did not wait', 'unsupported-decision', ({ find, blank }) => blank(find('gone'))],
  [
    'a Namespace that was not listed again',
    'unsupported-decision',
    ({ find }) =>
      Object.assign(find('teardown-wave', ({ lookAround }) => lookAround).entry, { lookAround: null }),
  ],
  [
    'the deletion of an object with a keep mark',
    'unsupported-decision',
    ({ find }) => Object.assign(find('observed').entry, { keptBy: MARKS.keep }),
  ],
  ['a request with no decision', 'attempt-without-decision', ({ find, blank }) => blank(find('decision'))],
])('replay finds %s', async (_name, mismatch, forge) => {
  const scene = installed();
  await tearDown(scene);
  expect(await replayForged(scene.world, forge)).toContain(mismatch);
});
