import { randomUUID } from 'node:crypto';
import { systemClock } from '@sexton/host';
import { canonicalJson, decodeRecord } from '@sexton/model';
import { fold, MemoryTables, placesOf } from '@sexton/state';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { openPostgresStore } from '../../packages/store/src/postgres/open-postgres.ts';
import { simulate } from '../simulation/simulate.ts';
import { createDatabase, newPostgres, query } from '../support/servers.ts';
import { IS_FULL } from '../support/size.ts';

const postgres = await newPostgres();
afterAll(() => postgres.destroy());

async function openTogether(count) {
  const url = await createDatabase(postgres);
  const stores = [];
  while (stores.length < count) {
    const writer = { build: 'test', process: randomUUID() };
    const store = await openPostgresStore(url, { writer, clock: systemClock, create: true });
    onTestFinished(() => store.close());
    stores.push(store);
  }
  return { url, stores };
}

/** Tables that can ask another view for every partition and index key that they have ever had. */
class Expected extends MemoryTables {
  questions = new Map();

  override set(table, partition, rows) {
    this.questions.set(`${table} ${partition}`, (view) => view.rows(table, partition));
    for (const [index, key] of placesOf(table, rows))
      this.questions.set(`${index} ${key}`, (view) => view.lookUp(index, key));
    super.set(table, partition, rows);
  }

  answersOf(view) {
    return [...this.questions].map(([name, ask]) => `${name} ${ask(view).map(canonicalJson).sort()}`);
  }
}

test.each([1, 3])(
  'processes that take turns to append the log of seed %i never see a stale row',
  async (seed) => {
    const records = (await simulate(seed)).records.slice(0, 600).map(decodeRecord);
    const { stores } = await openTogether(3);
    const expected = new Expected();
    for (let turn = 0; records.length > 0; turn += 1) {
      const some = records.splice(0, 1 + ((turn * 7) % 13));
      // The first two append, four commits each in turn. The third only reads.
      const at = await stores[Math.floor(turn / 4) % 2].append((log) => {
        for (const { entry, body } of some) log.add(entry, body ?? undefined);
        return log.now;
      });
      const { process } = stores[Math.floor(turn / 4) % 2].writer;
      for (const record of some) fold(expected, { ...record, at, process });
      const reader = stores[turn % 3];
      const seen = await reader.read((snapshot) => snapshot.evaluate((view) => expected.answersOf(view)));
      expect(seen).toEqual(expected.answersOf(expected));
    }
  },
);

test("a row that another process's append did not change is not read again", async () => {
  const {
    url,
    stores: [one, other],
  } = await openTogether(2);
  const termOf = () =>
    one.read((snapshot) => snapshot.evaluate((view) => view.rows('leaders', 'watcher')[0].term));
  await one.append((log) => log.add({ type: 'leader-elected', role: 'watcher' }));
  await query(url, 'update leaders set term = 99');
  await other.append((log) => log.add({ type: 'clock', askedAt: log.now, offsetMs: 0 }));
  expect(await termOf()).toBe(1);
  await other.append((log) => log.add({ type: 'leader-elected', role: 'watcher' }));
  expect(await termOf()).toBe(3);
});

test.runIf(IS_FULL)('reads and appends that overlap commits never see a stale row', async () => {
  const records = (await simulate(1)).records.slice(0, 500).map(decodeRecord);
  const asked = new Expected();
  for (const record of records) fold(asked, record);
  const { stores } = await openTogether(2);
  const seen = [];
  let isDone = false;
  const look = async (ask) => {
    while (!isDone) seen.push(await ask());
  };
  const lookers = stores.flatMap((store) => [
    ...[0, 15].map((lateMs) =>
      look(() =>
        store.read(async (snapshot) => {
          await systemClock.sleep(lateMs);
          return [snapshot.head.position, await snapshot.evaluate((view) => asked.answersOf(view))];
        }),
      ),
    ),
    look(() => store.append((log) => [log.position, asked.answersOf(log.view)])),
  ]);
  for (let turn = 0; records.length > 0; turn += 1) {
    const some = records.splice(0, 1 + ((turn * 7) % 13));
    await stores[Math.floor(turn / 5) % 2].append((log) => {
      for (const { entry, body } of some) log.add(entry, body ?? undefined);
    });
  }
  isDone = true;
  await Promise.all(lookers);
  const expected = new MemoryTables();
  for (const record of (await stores[0].records({ limit: 1000, withBodies: true })).map(decodeRecord)) {
    fold(expected, record);
    for (const [position, answers] of seen)
      if (position === record.position) expect(answers).toEqual(asked.answersOf(expected));
  }
  expect(new Set(seen.map(([position]) => position)).size).toBeGreaterThan(20);
});
