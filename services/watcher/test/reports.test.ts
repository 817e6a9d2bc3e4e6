import { expect, test } from 'vitest';
import { cleanupSpec } from '../../../packages/model/src/rules/rule-schema.ts';
import { served } from '../../../test/simulation/kinds.ts';
import { World } from '../../../test/simulation/world.ts';
import { reportsSince } from '../src/events/reports.ts';

test('a rule that deletes Events causes no more of them', async () => {
  const kinds = ['ConfigMap', 'Event'];
  const spec = cleanupSpec.parse({
    mode: 'Enforce',
    match: { kinds },
    when: { expired: { from: 'Metadata' } },
  });
  const story = { rulesFor: () => [{ name: 'ttl', file: 'rules', spec }], begin() {} };
  const world = new World(1, { isCalm: true, story });
  const { server, timeline } = world;
  server.kinds = [...server.kinds, served('Event', 'events')];
  const since = { position: 0, at: timeline.now() };
  for (const kind of kinds)
    server.create(kind, { namespace: 'ops', name: 'old', annotations: { 'sexton.dev/ttl': '5s' } });
  world.start(['watcher', 'planner', 'worker']);
  await timeline.advance(120_000);
  const reports = await world.operator.store.read((snapshot) => reportsSince(snapshot, since));
  expect([world.deletedBySexton.size, new Set(reports.map(({ about }) => about.kind))]).toEqual([
    2,
    new Set(['ConfigMap']),
  ]);
});
