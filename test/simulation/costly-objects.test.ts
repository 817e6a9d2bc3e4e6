import { decodeRecord } from '@sexton/model';
import { replay } from '@sexton/verify';
import { expect, test } from 'vitest';
import { family } from './cleanup/workload.ts';
import { storeOn } from './forgery.ts';
import { World } from './world.ts';

test('objects that reach the limit on cost are held a few at a time, and the others are cleaned up', async () => {
  const world = new World(1, { isCalm: true });
  const condition = "!has(object.data.text) || object.data.text.replace('a', object.data.text) != ''";
  const [orphans] = world.rules;
  const old = {
    match: { kinds: ['ConfigMap'], namespaces: ['big'], condition },
    when: { expired: { after: '1s' } },
  };
  world.rules = [orphans, { ...orphans, name: 'old', spec: { ...orphans.spec, ...old } }];
  for (let index = 0; index < 8; index += 1)
    world.server.create(
      'ConfigMap',
      { namespace: 'big', name: `c${index}` },
      { data: { text: 'a'.repeat(9000) } },
    );
  const removeTrigger = family(world, 'doomed');
  world.start(['watcher', 'planner', 'worker']);
  await world.timeline.advance(3000);
  removeTrigger();
  await world.timeline.advance(30_000);

  const entries = world.records.map((record) => decodeRecord(record).entry);
  const holds = entries.filter(({ reason }) => reason === 'condition-error');
  expect(new Set(holds.map(({ basis }) => basis)).size).toBe(8);
  expect(world.server.all('ConfigMap').map(({ metadata }) => metadata.namespace)).toEqual(
    Array(8).fill('big'),
  );
  expect(world.database.tables.rows('leaders', 'planner')[0].settledBasis).toBeGreaterThan(
    holds.at(-1).basis,
  );
  expect(await replay(storeOn(world.database))).toMatchObject({ mismatches: [] });
});
