import { decodeRecord } from '@sexton/model';
import { queriesOn } from '@sexton/protocol';
import { extractDeletes } from '@sexton/queries';
import { fold, MemoryTables, rowOf } from '@sexton/state';
import { expect, test } from 'vitest';
import { MemoryDatabase } from '../../packages/store/src/memory/memory-store.ts';
import { auditEvent } from '../support/audit-events.ts';
import { crowd } from '../support/crowded-log.ts';
import { storeOn } from './forgery.ts';
import { recorded } from './recorded.ts';
import { simulate } from './simulate.ts';

async function readAll(answers, query) {
  const pages = [await answers.transitions(query)];
  while (pages.at(-1).more) pages.push(await answers.transitions({ ...query, after: pages.at(-1).position }));
  return {
    items: pages.flatMap(({ items }) => items),
    gaps: pages.flatMap(({ gap }) => gap ?? []),
    position: pages.at(-1).position,
  };
}

test.each([0, 2])(
  'a follower gets what a look at the deletions after every record would show: seed %i',
  async (seed) => {
    const { database, records, timeline } = await simulate(seed);
    const [tables, standings, expected] = [new MemoryTables(), new Map(), []];
    for (const record of records.map(decodeRecord)) {
      fold(tables, record);
      for (const uid of tables.partitions('deletions').keys()) {
        const { state, reason, position } = rowOf(tables, 'deletions', uid);
        const standing = state === 'failing' ? state : `${state} ${reason}`;
        // What a restore brings back can come to the same state afresh.
        if (standings.get(uid) !== standing || position === record.position)
          expected.push({ uid, state, reason, position: record.position });
        standings.set(uid, standing);
      }
    }
    const cut = database.tables.rows('prunings', '')[0]?.cut.position ?? 0;
    const { items, gaps } = await readAll(queriesOn(storeOn(database), timeline), { after: 0 });
    expect(expected.length).toBeGreaterThan(standings.size);
    expect(items).toMatchObject(expected.filter(({ position }) => position > cut));
    expect(gaps).toHaveLength(cut > 0 ? 1 : 0);
  },
);

test('pages of transitions add up to the whole', async () => {
  const clock = { now: () => '2030-01-01T00:00:00.000Z' };
  const store = storeOn(new MemoryDatabase(), clock);
  await crowd(store, { alone: 1500, dependents: 0 });
  const { items } = await readAll(queriesOn(store, clock), { after: 0, name: 'alone' });
  expect(items.map(({ uid }) => uid)).toEqual(Array.from({ length: 1500 }, (_, index) => `a${index}`));
});

test('a follower is told of what was pruned before it read it, and goes on from there', async () => {
  const { world, answers, settle, create, remove } = await recorded();
  const [early, late] = [create('ConfigMap', 'early'), create('ConfigMap', 'late')];
  await settle().then(() => remove(early));
  await world.timeline.advance(60_000);
  await world.operator.prune(10_000);
  remove(late);
  await settle();
  expect(await readAll(answers, { after: 0 })).toMatchObject({
    items: [{ name: 'late' }],
    gaps: [expect.stringContaining('The log is pruned')],
  });
});

test('a follower of one actor gets a deletion once, though the audit event comes after it', async () => {
  const { world, answers, settle, create, remove } = await recorded();
  const [hers, his] = [create('ConfigMap', 'hers'), create('ConfigMap', 'his')];
  await settle();
  const at = world.timeline.now();
  remove(hers, his);
  await settle();
  const before = await readAll(answers, { after: 0, actor: 'alice' });
  for (const [user, name] of [
    ['alice', 'hers'],
    ['bob', 'his'],
  ])
    await world.operator.controls.ingest(extractDeletes(auditEvent(at, user, { name })).requests);
  const then = await readAll(answers, { after: before.position, actor: 'alice' });
  await settle();
  const later = await readAll(answers, { after: then.position, actor: 'alice' });
  expect([before.items, then.items, later.items]).toMatchObject([[], [{ name: 'hers' }], []]);
  expect((await readAll(answers, { after: 0, actor: 'alice' })).items).toEqual(then.items);
});

test('a long list of deletions has a row that changes while the list is being read', async () => {
  const { world, server, settle, create, remove } = await recorded({ rules: 0 });
  const slow = create('ConfigMap', 'slow', [], { finalizers: ['a/b'] });
  await settle().then(() => remove(slow));
  await settle();
  const store = storeOn(world.database, world.timeline);
  await crowd(store, { alone: 2100, dependents: 0 });
  const readCommitted = store.readCommitted.bind(store);
  store.readCommitted = (use) =>
    readCommitted((snapshot) =>
      use({
        ...snapshot,
        async select(table, query) {
          const rows = await snapshot.select(table, query);
          if (rows.length === 2000)
            await Promise.resolve(server.update(slow, { finalizers: [] })).then(settle);
          return rows;
        },
      }),
    );
  const { items } = await queriesOn(store, world.timeline).deletions({ limit: 5000 });
  expect([items.length, items[0]]).toMatchObject([2102, { name: 'slow', state: 'observed' }]);
});
