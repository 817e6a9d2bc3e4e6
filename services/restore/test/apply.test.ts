import { expect, test } from 'vitest';
import { restoreOf } from '../../../test/simulation/commands/commands.ts';
import { NO_STORY } from '../../../test/simulation/controller-scenes.ts';
import { World } from '../../../test/simulation/world.ts';

/** An owner and its dependent, which the log has seen deleted in that order. */
async function deleted() {
  const world = new World(1, { story: NO_STORY, isCalm: true });
  const { server, timeline, weather } = world;
  world.start(['watcher']);
  server.create('Namespace', { name: 'ops' });
  const { uid } = server.create('ConfigMap', { namespace: 'ops', name: 'owner' }).metadata;
  const ownerReferences = [{ apiVersion: 'v1', kind: 'ConfigMap', name: 'owner', uid }];
  server.create('ConfigMap', { namespace: 'ops', name: 'dependent', ownerReferences });
  await timeline.advance(2000);
  for (const name of ['owner', 'dependent']) server.delete('ConfigMap', 'ops', name);
  await timeline.advance(1000);
  const restore = async () => {
    const process = world.run(restoreOf([uid]));
    await timeline.advance(20_000);
    return process.result.map(({ name, outcome }) => `${name} ${outcome}`);
  };
  return {
    world,
    server,
    weather,
    restore,
    metadataOf: (name) => server.get('ConfigMap', 'ops', name)?.metadata,
  };
}

test("a dependent names its owner's new uid, and a second run knows the work of the first", async () => {
  const { world, restore, metadataOf } = await deleted();
  expect(await restore()).toEqual(['owner created', 'dependent created']);
  expect(metadataOf('dependent').ownerReferences).toMatchObject([{ uid: metadataOf('owner').uid }]);
  expect(await restore()).toEqual(['owner restored', 'dependent restored']);
  expect(world.requests).toHaveLength(2);
});

test("a dependent is not given to another object that has its owner's name", async () => {
  const { server, restore, metadataOf } = await deleted();
  server.create('ConfigMap', { namespace: 'ops', name: 'owner' });
  expect(await restore()).toEqual(['owner exists', 'dependent created']);
  expect(metadataOf('dependent').ownerReferences ?? []).toEqual([]);
});

test('a dependent is not created if its owner could not be', async () => {
  const { world, weather, restore } = await deleted();
  weather.nextWrites.push(() => ({ type: 'failed', reason: 'forbidden', message: 'No.' }));
  expect(await restore()).toEqual(['owner failed', 'dependent failed']);
  expect(world.requests).toHaveLength(1);
});

test('after a 429 to its look at a name, it creates nothing until Retry-After has passed', async () => {
  const { world, weather, restore } = await deleted();
  const startMs = world.timeline.nowMs;
  weather.nextReads.push({ type: 'failed', reason: 'throttled', message: 'No.', retryAfterMs: 8000 });
  expect(await restore()).toEqual(['owner created', 'dependent created']);
  expect(world.requests[0].sentAtMs - startMs).toBeGreaterThanOrEqual(8000);
});

test('the default ServiceAccount gets its pull secrets back though it had a secret value too', async () => {
  const { world, server } = await deleted();
  const [name, imagePullSecrets] = [{ namespace: 'ops', name: 'default' }, [{ name: 'registry' }]];
  const annotations = { role: 'shop', password: 'canary-2b7f91c4' };
  const { uid } = server.create('ServiceAccount', { ...name, annotations }, { imagePullSecrets }).metadata;
  await world.timeline.advance(2000);
  server.delete('ServiceAccount', 'ops', 'default');
  server.create('ServiceAccount', name);
  await world.timeline.advance(2000);
  const process = world.run(restoreOf([uid]));
  await world.timeline.advance(20_000);
  expect(process.result).toMatchObject([{ outcome: 'unusable', message: expect.stringContaining('secret') }]);
  const account = server.get('ServiceAccount', 'ops', 'default');
  expect([account.imagePullSecrets, account.metadata.annotations]).toEqual([
    imagePullSecrets,
    { role: 'shop' },
  ]);
});
