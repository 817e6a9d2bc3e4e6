import { OUTAGES } from '@sexton/simulator';
import { replay } from '@sexton/verify';
import { expect, test } from 'vitest';
import { generateSpec } from '../../packages/model/src/rules/rule-schema.ts';
import { storeOn } from './forgery.ts';
import { World } from './world.ts';

const spec = generateSpec.parse({
  mode: 'Enforce',
  match: { kinds: ['Namespace'], selector: { matchLabels: { tier: 'team' } } },
  clone: [{ kind: 'Secret', namespace: 'platform', name: 'registry' }],
});
const story = { rulesFor: () => [{ name: 'copies', file: 'rules', spec }], begin() {} };
const THEIRS = {
  labels: {
    purpose: 'pull',
    'app.kubernetes.io/managed-by': 'Helm',
    'app.kubernetes.io/instance': 'platform',
    'kustomize.toolkit.fluxcd.io/name': 'infra',
  },
  ownerReferences: [{ apiVersion: 'v1', kind: 'ConfigMap', name: 'owner', uid: 'owner' }],
};

function sceneOf(seed = 1, isCalm = true) {
  const world = new World(seed, { story, isCalm });
  const { server, database } = world;
  const annotations = {
    'sexton.dev/clone-to': 'team-*, shop',
    'argocd.argoproj.io/tracking-id': 'x',
    'helm.sh/resource-policy': 'keep',
  };
  const source = server.create(
    'Secret',
    { namespace: 'platform', name: 'registry', annotations, ...THEIRS },
    { type: 'Opaque', data: { key: 'canary-1' } },
  );
  world.start(['watcher', 'planner', 'worker']);
  return {
    ...{ world, server, source },
    team: (name) => server.create('Namespace', { name, labels: { tier: 'team' } }),
    copyIn: (namespace) => server.get('Secret', namespace, 'registry'),
    advance: (durationMs = 10_000) => world.timeline.advance(durationMs),
    holds: () =>
      [...database.tables.partitions('writes').values()]
        .flat()
        .flatMap(({ state, reason, namespace }) => (state === 'held' ? `${namespace} ${reason}` : [])),
    async expectSound() {
      expect(JSON.stringify(world.records)).not.toContain('canary');
      expect([world.violations, (await replay(storeOn(database))).mismatches]).toEqual([[], []]);
    },
  };
}

test("a copy follows its source, is put back, settles, and has none of its source's ties", async () => {
  const { world, server, source, team, copyIn, advance, expectSound } = sceneOf();
  team('team-a');
  await advance();
  const { metadata, type, data } = copyIn('team-a');
  expect([type, data, metadata.labels, metadata.ownerReferences]).toEqual([
    'Opaque',
    { key: 'canary-1' },
    { purpose: 'pull' },
    undefined,
  ]);
  expect(Object.keys(metadata.annotations).sort()).toEqual(
    ['cloned-from', 'creation', 'generated-by', 'generated-for'].map((key) => `sexton.dev/${key}`),
  );

  server.update(source, {}, { data: { key: 'canary-2' } });
  await advance();
  expect(copyIn('team-a').data).toEqual({ key: 'canary-2' });
  server.update(copyIn('team-a'), {}, { data: { key: 'edited', more: 'added' } });
  await advance();
  const writes = world.writes;
  await advance(200_000);
  expect([copyIn('team-a').data, world.writes]).toEqual([{ key: 'canary-2' }, writes]);
  server.delete('Namespace', '', 'team-a');
  await advance();
  expect([copyIn('team-a'), server.get('Namespace', '', 'team-a')]).toEqual([undefined, undefined]);
  await expectSound();
});

test('nothing is copied without consent, over an object that exists, or deleted because the source has gone', async () => {
  const { server, source, team, copyIn, advance, holds, expectSound } = sceneOf();
  server.create('Secret', { namespace: 'shop', name: 'registry' }, { data: { key: 'theirs' } });
  for (const name of ['team-a', 'other', 'shop']) team(name);
  await advance();
  expect([holds().sort(), copyIn('other'), copyIn('shop').data]).toEqual([
    ['other source-refuses', 'shop name-taken'],
    undefined,
    { key: 'theirs' },
  ]);

  server.update(source, { annotations: {} }, { data: { key: 'canary-2' } });
  await advance();
  server.delete('Secret', 'platform', 'registry');
  await advance();
  expect([copyIn('team-a').data, holds()]).toEqual([
    { key: 'canary-1' },
    expect.arrayContaining(['team-a source-missing']),
  ]);
  await expectSound();
});

test('a source that has withdrawn its consent unseen is not copied', async () => {
  const { world, server, source, team, copyIn, advance } = sceneOf();
  await advance();
  world.weather.silentKinds.add('Secret');
  server.update(source, { annotations: {} }, { data: { key: 'canary-2' } });
  team('team-a');
  await advance(3000);
  expect([copyIn('team-a'), world.records.some(({ data }) => data.failure?.reason === 'contended')]).toEqual([
    undefined,
    true,
  ]);
});

test('all the copies of one version share one read of it', async () => {
  const { server, source, team, advance } = sceneOf();
  for (let each = 0; each < 60; each += 1) team(`team-${each}`);
  await advance(20_000);
  server.update(source, {}, { data: { key: 'canary-2' } });
  const [get, reads] = [server.get.bind(server), []];
  server.get = (...name) => {
    if (name[1] === 'platform') reads.push(name);
    return get(...name);
  };
  await advance();
  expect([reads.length, server.all('Secret').filter(({ data }) => data.key === 'canary-2').length]).toEqual([
    1, 61,
  ]);
});

test.each([1, 2, 3, 4, 5, 6])(
  'under the faults of seed %i, every copy ends as its source is',
  async (seed) => {
    const { world, server, source, team, copyIn, advance, expectSound } = sceneOf(seed, false);
    const { random } = world;
    for (let turn = 0; turn < 30; turn += 1) {
      const name = random.pick(['team-a', 'team-b', 'team-c']);
      random.pick([
        () => team(name),
        () => team(name),
        () => server.delete('Namespace', '', name),
        () => server.update(source, {}, { data: { key: `canary-${turn}` } }),
        () => copyIn(name) && server.update(copyIn(name), {}, { data: { key: 'edited' } }),
        () => random.chance(0.3) && random.pick(Object.values(OUTAGES))(world),
      ])();
      await advance(random.between(1, 3000));
    }
    world.weather.isCalm = true;
    await advance(400_000);
    const teams = server.all('Namespace').flatMap(({ metadata }) => (metadata.labels ? metadata.name : []));
    expect(
      server
        .all('Secret')
        .map(({ metadata, data }) => [metadata.namespace, data])
        .sort(),
    ).toEqual(['platform', ...teams.sort()].map((name) => [name, copyIn('platform').data]));
    await expectSound();
  },
);
