import { FINALIZER } from '@sexton/model';
import { expect, test } from 'vitest';
import { RELEASE } from '../../../test/simulation/commands/commands.ts';
import { NO_STORY } from '../../../test/simulation/controller-scenes.ts';
import { CONFIG_MAPS, SECRETS, SERVICE_ACCOUNTS } from '../../../test/simulation/kinds.ts';
import { World } from '../../../test/simulation/world.ts';
import { findFinalized } from '../src/find-finalized.ts';

const THEIRS = 'example.com/theirs';

function finalized() {
  const world = new World(1, { story: NO_STORY, isCalm: true });
  const create = (kind = 'ServiceAccount', finalizers = [FINALIZER]) =>
    world.server.create(kind, { namespace: 'ops', name: 'a', finalizers });
  const resultOf = async (command) => {
    const process = world.run(command);
    await world.timeline.advance(20_000);
    expect(world.violations).toEqual([]);
    return process.result;
  };
  return { world, create, resultOf, object: create() };
}

test.each([
  ['gains a finalizer', ({ update }) => update([THEIRS, FINALIZER]), 'released', [THEIRS]],
  ['loses the finalizer', ({ update }) => update([THEIRS]), 'already-absent', [THEIRS]],
  ['is deleted', ({ remove }) => remove(), 'already-absent', undefined],
  ['is replaced', ({ remove, create }) => remove() && create(), 'already-absent', [FINALIZER]],
])('an object that %s before the request arrives', async (_name, happen, outcome, finalizers) => {
  const { world, create, resultOf, object } = finalized();
  const { server, weather } = world;
  const update = (to) => server.update(object, { finalizers: to });
  const remove = () => update([]) && server.delete('ServiceAccount', 'ops', 'a');
  weather.nextWrites.push((usual) => happen({ update, remove, create }) && usual());
  expect(await resultOf(RELEASE)).toMatchObject([{ outcome }]);
  expect(server.get('ServiceAccount', 'ops', 'a')?.metadata.finalizers).toEqual(finalizers);
});

test.each([
  ['forbidden', 1],
  ['server-error', 5],
])('a request that always fails as %s is sent %i times, and then reported', async (reason, tries) => {
  const { world, resultOf } = finalized();
  world.weather.nextWrites.push(...Array(9).fill(() => ({ type: 'failed', reason, message: 'No.' })));
  expect(await resultOf(RELEASE)).toMatchObject([{ outcome: 'failed', message: 'No.' }]);
  expect(world.requests).toHaveLength(tries);
});

test('after a 429 to a read, the other objects wait too', async () => {
  const { world, resultOf } = finalized();
  const { server, weather, requests } = world;
  for (let index = 0; index < 40; index += 1)
    server.create('ServiceAccount', { namespace: 'ops', name: `n${index}`, finalizers: [FINALIZER] });
  weather.nextWrites.push(() => ({ type: 'conflict' }));
  weather.nextReads.push({ type: 'failed', reason: 'throttled', message: 'No.', retryAfterMs: 8000 });
  const results = await resultOf(RELEASE);
  expect(results.filter(({ outcome }) => outcome === 'released')).toHaveLength(40);
  expect(requests.at(-1).sentAtMs).toBeGreaterThan(8000);
});

test("the search finds each object with Sexton's finalizer once, and names the kinds that it cannot list", async () => {
  const { world, create, resultOf, object } = finalized();
  create('ConfigMap', [THEIRS]);
  world.weather.forbidden.add('Secret');
  const kinds = [SERVICE_ACCOUNTS, SERVICE_ACCOUNTS, CONFIG_MAPS, SECRETS];
  const main = ({ cluster }, signal) => findFinalized(cluster, kinds, signal);
  expect(await resultOf({ name: 'search', main })).toMatchObject({
    found: [{ facts: { uid: object.metadata.uid } }],
    unlisted: [{ kind: 'Secret' }],
  });
});
