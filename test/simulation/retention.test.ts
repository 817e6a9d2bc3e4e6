import { decodeRecord, EMPTY_HEAD, sealRecords } from '@sexton/model';
import { retain } from '@sexton/retention';
import { ProcessClock } from '@sexton/simulator';
import { replay } from '@sexton/verify';
import { expect, test } from 'vitest';
import { MemoryDatabase } from '../../packages/store/src/memory/memory-store.ts';
import { linkTo } from './cleanup/workload.ts';
import { storeOn } from './forgery.ts';
import { recorded } from './recorded.ts';

const TWO_DAYS_MS = 2 * 86_400_000;
const uidOf = ({ metadata }) => ({ object: metadata.uid });
const codesIn = ({ unseen }) => unseen.map(({ code }) => code);

/** One deletion long over, and one whose grace period spans the cut. */
async function pruned() {
  const scene = await recorded({ grace: '60s' });
  const { world, create, remove, settle } = scene;
  const [old, trigger] = [create('ServiceAccount', 'old'), create('ServiceAccount', 'trigger')];
  const [oldOrphan, orphan] = [old, trigger].map((each) =>
    create('ConfigMap', `of-${each.metadata.name}`, [], { annotations: linkTo(each) }),
  );
  await settle();
  remove(old);
  await world.timeline.advance(90_000);
  remove(trigger);
  await world.timeline.advance(35_000);
  const pruning = await world.operator.prune(0, TWO_DAYS_MS);
  return { ...scene, old, oldOrphan, trigger, orphan, pruning, store: world.operator.store };
}

test('work that is owed at the cut is done, explained and replayed, and what was over is forgotten', async () => {
  const { world, answers, oldOrphan, orphan, pruning, store } = await pruned();
  expect(pruning).toMatchObject({ forgotten: 2, dropped: expect.toSatisfy((count) => count > 10) });
  await world.timeline.advance(30_000);

  const why = await answers.why(uidOf(orphan));
  expect(why).toMatchObject({ state: 'deleted', causes: [{ name: 'trigger' }] });
  expect(new Set(why.evidence.map(({ role }) => role))).toEqual(
    new Set(['rule', 'object', 'trigger', 'decision', 'read', 'list', 'attempt', 'outcome']),
  );
  expect(await replay(store)).toMatchObject({
    mismatches: [],
    attempts: 1,
    prunedUpTo: pruning.cut.position,
  });
  expect((await store.rebuild()).changed).toEqual([]);
  expect((await answers.restore(uidOf(orphan))).items[0].manifest.metadata.name).toBe('of-trigger');
  await expect(answers.why(uidOf(oldOrphan))).rejects.toThrow('The log is pruned up to');
  expect(world.violations).toEqual([]);
});

test('a question about pruned time says so, and no other does', async () => {
  const { answers, orphan, world } = await pruned();
  await world.timeline.advance(30_000);
  for (const answer of [
    await answers.why(uidOf(orphan)),
    await answers.history(uidOf(orphan)),
    await answers.deletions({ since: '1h' }),
  ])
    expect(codesIn(answer)).toContain('pruned');
  expect(codesIn(await answers.deletions({ since: '20s' }))).not.toContain('pruned');
  for (const at of ['5', '2m'])
    await expect(answers.tree({ ...uidOf(orphan), at })).rejects.toThrow('pruned');
  await expect(answers.replay({ to: 5 })).rejects.toThrow('pruned');
});

test('a deletion of the last day is remembered with its story, so that no late event revives it', async () => {
  const { world, answers, create, remove, settle } = await recorded();
  const trigger = create('ServiceAccount', 'trigger');
  const orphan = create('ConfigMap', 'orphan', [], { annotations: linkTo(trigger) });
  await settle();
  remove(trigger);
  await world.timeline.advance(40_000);
  const before = await answers.why(uidOf(orphan));
  expect((await world.operator.prune(0)).forgotten).toBe(0);
  expect((await answers.why(uidOf(orphan))).evidence).toEqual(before.evidence);
});

test('a trigger that went a thousand deletions ago is still known to a replay, and after each pruning', async () => {
  const { world, answers, create, remove, settle } = await recorded();
  const triggers = Array.from({ length: 1100 }, (_, index) => create('ServiceAccount', `trigger-${index}`));
  await settle();
  remove(...triggers);
  await world.timeline.advance(40_000);
  for (const trigger of triggers.slice(0, 3)) {
    const late = create('ConfigMap', `of-${trigger.metadata.name}`, [], { annotations: linkTo(trigger) });
    await world.timeline.advance(40_000);
    expect(await answers.why(uidOf(late))).toMatchObject({
      state: 'deleted',
      causes: [{ name: trigger.metadata.name }],
    });
    expect(await replay(world.operator.store)).toMatchObject({ mismatches: [], attempts: 1 });
    expect((await world.operator.prune(0)).kept).toBeGreaterThan(2 * triggers.length);
  }
  expect((await world.operator.store.rebuild()).changed).toEqual([]);
});

test.each([
  [
    'a part of the snapshot',
    (db) => Object.assign(db, { parts: db.parts.map((part) => part.replace('"max":1000', '"max":1001')) }),
    'altered-record',
  ],
  [
    'a kept record',
    (db) =>
      Object.assign(
        db.log.find(({ body }) => body),
        { body: '{}' },
      ),
    'altered-record',
  ],
  ['the loss of a kept record', (db) => db.log.shift(), 'missing-record'],
  [
    'a record slipped in before the cut',
    (db) => db.log.unshift({ ...db.log[0], position: 1 }),
    'altered-record',
  ],
])('replay and rebuild notice %s', async (_name, tamper, type) => {
  const { world, store } = await pruned();
  tamper(world.database);
  expect(await replay(store)).toMatchObject({
    chainIntact: false,
    mismatches: expect.arrayContaining([expect.objectContaining({ type })]),
  });
  await expect(store.rebuild()).rejects.toThrow('Nothing was changed');
  await world.timeline.advance(40_000);
  await expect(world.operator.prune(0)).rejects.toThrow('Nothing was changed');
});

test('--expect-head catches a log that was cut short or rewritten whole', async () => {
  const { world } = await recorded();
  const { log, head } = world.database;
  const typesIn = async (records) => {
    const database = Object.assign(new MemoryDatabase(), { log: records, head: records.at(-1) });
    return (await replay(storeOn(database), { expectHead: `${head.position}:${head.hash}` })).mismatches.map(
      ({ type }) => type,
    );
  };
  const rewritten = sealRecords(
    EMPTY_HEAD,
    log.map((record) => ({ ...decodeRecord(record), build: 'another' })),
  );
  expect([await typesIn([...log]), await typesIn(log.slice(0, 5)), await typesIn(rewritten)]).toEqual([
    [],
    ['unexpected-head'],
    ['unexpected-head'],
  ]);

  await world.timeline.advance(40_000);
  await world.operator.prune(0);
  expect(
    (await replay(world.operator.store, { expectHead: `${head.position}:${head.hash}` })).mismatches[0]
      .message,
  ).toContain('is pruned');
});

test('under --retain an idle log stops growing', async () => {
  const { world } = await recorded();
  const stop = new AbortController();
  const logger = { info() {}, warn: (fields) => world.violate('retain', fields.cause) };
  const retaining = retain(
    world.operator.store,
    { clock: new ProcessClock(world.timeline), logger },
    120_000,
    stop.signal,
  );
  await world.timeline.advance(300_000);
  const [size, head] = [world.database.log.length, world.database.head.position];
  await world.timeline.advance(600_000);
  stop.abort();
  await retaining;
  expect(world.database.head.position).toBeGreaterThan(head + 40);
  expect(world.database.log.length).toBeLessThan(size + 10);
  expect([world.violations, (await replay(world.operator.store)).mismatches]).toEqual([[], []]);
});
