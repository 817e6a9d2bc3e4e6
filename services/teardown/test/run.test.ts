import { expect, test } from 'vitest';
import { teardownOf } from '../../../test/simulation/commands/commands.ts';
import { NO_STORY } from '../../../test/simulation/controller-scenes.ts';
import { World } from '../../../test/simulation/world.ts';
import { uncallableWebhookIn } from '../src/dead-webhooks.ts';

function installed() {
  const world = new World(1, { story: NO_STORY, isCalm: true });
  const create = () => world.server.create('ConfigMap', { namespace: 'ops', name: 'a' });
  const command = teardownOf(world, [create()]);
  const tearDown = async (onStart = () => {}) => {
    const process = world.run(command);
    onStart(process);
    await world.timeline.advance(20_000);
    expect(world.violations).toEqual([]);
    return process.result && [process.result.result, ...process.result.endings.map(({ outcome }) => outcome)];
  };
  const replace = () => world.server.delete('ConfigMap', 'ops', 'a') && create();
  return { world, nextWrites: world.weather.nextWrites, tearDown, replace };
}

const failed = (reason) => ({ type: 'failed', reason, message: 'No.' });

test.each([
  ['is answered', (usual) => usual(), 'deleted'],
  ['lands without a reply', (usual) => usual() && failed('no-reply'), 'presumed-deleted'],
  [
    'finds that someone was quicker',
    (usual, { world }) => world.server.delete('ConfigMap', 'ops', 'a') && usual(),
    'already-absent',
  ],
  ['finds another object under the name', (usual, { replace }) => replace() && usual(), 'replaced'],
])('an object whose request %s is reported as what became of it', async (_name, answer, outcome) => {
  const scene = installed();
  scene.nextWrites.push((usual) => answer(usual, scene));
  expect((await scene.tearDown())[1]).toBe(outcome);
  expect(scene.world.requests).toHaveLength(1);
});

test('it gives up on an object after three refusals', async () => {
  const { world, nextWrites, tearDown } = installed();
  nextWrites.push(...Array(9).fill(() => failed('forbidden')));
  expect([await tearDown(), world.requests.length]).toEqual([['failed', 'failed'], 3]);
});

test('the run after a killed one keeps to its uids, and leaves a successor alone', async () => {
  const { world, tearDown, replace } = installed();
  await tearDown((process) =>
    world.onNextAttempt(
      () => true,
      () => process.kill(),
    ),
  );
  const successor = replace();
  expect((await tearDown())[1]).toBe('replaced');
  expect(world.server.all('ConfigMap')).toEqual([successor]);
});

test.each([
  ['Internal error occurred: failed calling webhook "a.example.com": connection refused', 'a.example.com'],
  ['admission webhook "a.example.com" denied the request: failed calling webhook "b.example.com"', undefined],
])('only a webhook that could not be called counts as dead: %s', (message, webhook) => {
  expect(uncallableWebhookIn(message)).toBe(webhook);
});
