import { pagesOf } from '@sexton/log';
import { canonicalJson, plus } from '@sexton/model';
import { prune } from '@sexton/retention';
import { livingOf, rowOf, TABLE_NAMES } from '@sexton/state';
import { replay } from '@sexton/verify';
import { expect, test } from 'vitest';
import { MemoryStore } from '../../packages/store/src/memory/memory-store.ts';
import { simulate } from '../simulation/simulate.ts';

const observed = (uid, more = {}) => ({
  ...{
    type: 'observed',
    kind: 'ConfigMap',
    namespace: 'ns',
    name: uid,
    uid,
    resourceVersion: '1',
    createdAt: null,
  },
  ...{
    terminating: false,
    finalizers: [],
    owners: [],
    implicitOwner: null,
    keptBy: null,
    partOf: null,
    redacted: [],
    ...more,
  },
});
const gone = (uid) => ({
  type: 'gone',
  kind: 'ConfigMap',
  namespace: 'ns',
  name: uid,
  uid,
  evidence: 'event',
  notBefore: null,
});
const select = (store, table, query?) => store.read((snapshot) => snapshot.select(table, query));

/** What every store must do. `open` gives an empty one, whose clock and writer the test may change. */
export function storeConformance(open) {
  const fresh = async () => {
    const time = { at: '2030-01-01T00:00:00.000Z' };
    const writer = { build: 'test', process: 'one' };
    const store = await open({
      writer,
      clock: { now: () => time.at, sleep: (ms) => new Promise((wake) => setTimeout(wake, ms)) },
    });
    return { store, time, writer };
  };

  test('a scan gives the uids in order, a page at a time', async () => {
    const { store } = await fresh();
    await store.append((log) => {
      for (const uid of ['c', 'a', 'd', 'b']) log.add(observed(uid));
      log.add(gone('b'));
    });
    const scan = (after) => store.read((snapshot) => snapshot.scan(livingOf('ConfigMap'), after, 2));
    expect([await scan(''), await scan('c')]).toEqual([['a', 'c'], ['d']]);
  });

  test('an index shows what is committed, with what this very append has changed', async () => {
    const { store } = await fresh();
    const owners = [{ kind: 'ConfigMap', name: 'o', uid: 'o', controller: false }];
    const found = (view) =>
      [
        ['dependents', 'o'],
        ['residents', 'ns'],
      ].map(([index, key]) =>
        view
          .lookUp(index, key)
          .map(({ uid }) => uid)
          .sort()
          .join(''),
      );
    const adding = (...entries) =>
      store.append((log) => {
        for (const entry of entries) log.add(entry);
        return found(log.view);
      });
    expect(
      await adding(observed('a', { owners }), observed('b', { owners }), observed('c', { owners })),
    ).toEqual(['abc', 'abc']);
    expect(await adding(gone('a'), observed('b', { resourceVersion: '2' }))).toEqual(['c', 'bc']);
    expect([await adding(), await store.read((snapshot) => snapshot.evaluate(found))]).toEqual([
      ['c', 'bc'],
      ['c', 'bc'],
    ]);
  });

  test('appends made together get dense positions, in order, each seeing those before it', async () => {
    const { store } = await fresh();
    const count = (log) => Number(rowOf(log.view, 'objects', 'a')?.resourceVersion ?? 0);
    const appends = Array.from({ length: 300 }, () =>
      store.append((log) => log.add(observed('a', { resourceVersion: String(count(log) + 1) }), '{}')),
    );
    expect(await Promise.all(appends)).toEqual(Array.from({ length: 300 }, (_, index) => index + 1));
    expect(await select(store, 'objects')).toMatchObject([{ resourceVersion: '300' }]);
    expect(await replay(store)).toMatchObject({ records: 300, chainIntact: true });
  });

  test('work that throws leaves no record, row or cursor, and its neighbours commit', async () => {
    const { store, time } = await fresh();
    const cursor = (kind) => ({ kind, namespace: '', epoch: 1, resourceVersion: '5', at: time.at });
    const work = (uid) => (log) => {
      log.add(observed(uid), '{}');
      log.setCursor(cursor(uid));
      if (uid === 'b') throw new Error('changed my mind');
    };
    const results = await Promise.allSettled(['a', 'b', 'c'].map((uid) => store.append(work(uid))));
    expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
    expect(await select(store, 'objects', { orderBy: 'uid' })).toMatchObject([
      { uid: 'a', position: 1 },
      { uid: 'c', position: 2 },
    ]);
    expect((await store.read((snapshot) => snapshot.cursors())).map(({ kind }) => kind).sort()).toEqual([
      'a',
      'c',
    ]);
  });

  test('a snapshot does not see what is appended while it is open', async () => {
    const { store } = await fresh();
    await store.append((log) => log.add(observed('a'), '{}'));
    let appending: Promise<number>;
    const seen = await store.read(async (snapshot) => {
      appending = store.append((log) => log.add(gone('a')));
      // Some stores let the append through now, and some make it wait.
      await Promise.race([appending, new Promise((resolve) => setTimeout(resolve, 200))]);
      return [
        snapshot.head.position,
        await snapshot.evaluate((view) => rowOf(view, 'objects', 'a').goneAt),
        (await snapshot.records({ limit: 9 })).length,
      ];
    });
    expect([seen, await appending]).toEqual([[1, null, 1], 2]);
  });

  test('a long read holds up no append, and sees it', async () => {
    const { store } = await fresh();
    await store.append((log) => log.add(observed('a'), '{}'));
    const seen = await store.readCommitted(async (snapshot) => {
      await snapshot.select('objects');
      await store.append((log) => log.add(gone('a')));
      return [
        snapshot.head.position,
        await snapshot.evaluate((view) => rowOf(view, 'objects', 'a').gonePosition),
      ];
    });
    expect(seen).toEqual([1, 2]);
  });

  test('any text is stored as it is, and stays text', async () => {
    const { store } = await fresh();
    const long = Array.from({ length: 9000 }, (_, index) =>
      String.fromCodePoint(0x4e00 + ((index * 7919) % 20_000)),
    ).join('');
    const names = [
      'a\u0000b',
      '\uffff0000',
      '\ud800',
      "'); drop table records; --",
      '{"a",\\}',
      'NULL',
      long,
    ];
    const bodyOf = (name) => canonicalJson({ name, big: 2n ** 62n });
    await store.append((log) =>
      names.map((name, index) => log.add(observed(`u${index}`, { name, finalizers: [name] }), bodyOf(name))),
    );
    for (const [index, name] of names.entries()) {
      expect(await select(store, 'objects', { where: { name: { in: [name] } } })).toMatchObject([
        { uid: `u${index}`, name, finalizers: [name] },
      ]);
      expect(await select(store, 'bodies', { where: { uid: `u${index}` } })).toMatchObject([
        { body: bodyOf(name) },
      ]);
    }
    expect((await replay(store)).chainIntact).toBe(true);
  });

  test('rows and records can be filtered, ordered, limited and counted', async () => {
    const { store, time } = await fresh();
    await store.append((log) => ['a', 'b', 'c'].map((uid) => log.add(observed(uid), '{}')));
    await store.append((log) => log.add(gone('b')));
    const uids = async (query) =>
      (await select(store, 'objects', { orderBy: 'uid', ...query })).map(({ uid }) => uid).join('');
    expect(await uids({ where: { goneAt: null }, descending: true })).toBe('ca');
    expect(await uids({ where: { goneAt: { atMost: time.at } } })).toBe('b');
    expect(await uids({ where: { position: { above: 1 }, namespace: undefined }, limit: 1 })).toBe('b');
    expect(await uids({ where: { position: { atLeast: 2, atMost: 2 } } })).toBe('b');
    expect(await uids({ where: { uid: { contains: 'B' } } })).toBe('b');
    expect(await uids({ where: { uid: { notIn: ['a', 'c'] } } })).toBe('b');
    expect(await uids({ where: { uid: { in: [] } } })).toBe('');
    expect(
      await store.read((snapshot) => snapshot.tally('objects', ['kind'], { position: { below: 3 } })),
    ).toEqual([{ kind: 'ConfigMap', count: 2 }]);

    const positions = async (query) =>
      (await store.records({ limit: 9, ...query })).map(({ position }) => position);
    expect(await positions({ subject: 'b', descending: true })).toEqual([4, 2]);
    expect(await positions({ subject: ['c', 'b', 'x'] })).toEqual([2, 3, 4]);
    expect(await positions({ after: 1, upTo: 3 })).toEqual([2, 3]);
    expect(await positions({ type: 'gone', positions: [1, 4] })).toEqual([4]);
    expect((await store.records({ limit: 1 }))[0].body).toBe(null);
  });

  test('deletions can be counted by slices of time, each of which begins at its first millisecond', async () => {
    const { store, time } = await fresh();
    const from = time.at;
    for (const offsetMs of [0, 49, 50, 170]) {
      time.at = plus(from, offsetMs);
      await store.append((log) => [log.add(observed(`u${offsetMs}`), '{}'), log.add(gone(`u${offsetMs}`))]);
    }
    const tallies = await store.read((snapshot) =>
      snapshot.tallyOverTime({ from, stepMs: 50 }, ['state'], {}),
    );
    expect(tallies.toSorted((a, b) => a.slice - b.slice)).toEqual([
      { slice: 0, state: 'observed', count: 2 },
      { slice: 1, state: 'observed', count: 1 },
      { slice: 3, state: 'observed', count: 1 },
    ]);
  });

  test('large bodies come back whole, over as many pages as it takes', async () => {
    const { store } = await fresh();
    const body = JSON.stringify({ data: 'x'.repeat(1_400_000) });
    for (let index = 0; index < 14; index += 1)
      await store.append((log) => log.add(observed(`u${index}`), body));
    let whole = 0;
    for await (const page of pagesOf(store, { withBodies: true }))
      whole += page.filter((record) => record.body === body).length;
    expect(whole).toBe(14);
  });

  test('every version of a long body comes back, also when the one that it is kept against has been pruned', async () => {
    const { store, time } = await fresh();
    const fields = Object.fromEntries(
      Array.from({ length: 100 }, (_, index) => [`field-${index}`, `é\0\uffff"${index}`]),
    );
    const bodies = [
      {},
      { 'field-7': 'a' },
      { more: 'x'.repeat(5000) },
      { more: 'x'.repeat(5000), 'field-9': 'b' },
      { more: '😀' },
    ].map((change) => canonicalJson({ ...fields, ...change }));
    const add = (log, version) =>
      log.add(observed('a', { resourceVersion: String(version + 1) }), bodies[version]);
    await store.append((log) => add(log, 0));
    await store.append((log) => [1, 2, 3].map((version) => add(log, version)));
    const stored = async () =>
      (await store.records({ subject: 'a', withBodies: true, limit: 9 })).map(({ body }) => body);
    expect(await stored()).toEqual(bodies.slice(0, 4));
    await prune(store, { now: () => time.at }, time.at, null);
    expect([await stored(), await select(store, 'bodies')]).toEqual([
      [bodies[3]],
      [{ uid: 'a', body: bodies[3] }],
    ]);
    await store.append((log) => add(log, 4));
    expect([await stored(), (await replay(store)).mismatches]).toEqual([bodies.slice(3), []]);
  });

  test('a load and a truncation are all or nothing', async () => {
    const { store, time } = await fresh();
    const source = new MemoryStore(store.writer, { now: () => time.at });
    await source.append((log) => ['a', 'b\0', 'c'].map((uid) => log.add(observed(uid), '{}')));
    const [head, records] = [await source.head(), await source.records({ withBodies: true, limit: 9 })];
    const load = (some) => store.load(head, [{ parts: [], records: some }]);
    await expect(load(records.slice(0, 2))).rejects.toThrow('Record 3 is missing');
    await expect(load(records.with(1, { ...records[1], body: '[]' }))).rejects.toThrow(
      'does not match its hash',
    );
    expect([(await store.head()).position, await select(store, 'objects')]).toEqual([0, []]);
    await load(records);
    await expect(load(records)).rejects.toThrow('has a log of its own');

    const refusal = () => {
      throw new Error('No.');
    };
    await expect(store.truncate({ upTo: 2, kept: [], parts: ['{}'] }, refusal)).rejects.toThrow('No.');
    expect([await store.records({ withBodies: true, limit: 9 }), await store.snapshotPart(0)]).toEqual([
      records,
      null,
    ]);
    // A store that can go back in time takes a load for that, and pauses first.
    expect(await store.append((log) => log.add(gone('a')))).toBe(store.continuity ? 5 : 4);
  });

  test('a lease has one holder, and listeners hear of appends', async () => {
    const { store } = await fresh();
    const lease = await store.lease('a');
    expect([await store.lease('a'), await store.isLeased('a'), await store.isLeased('b')]).toEqual([
      null,
      true,
      false,
    ]);
    await lease.release();
    expect([lease.lost.aborted, await store.isLeased('a')]).toEqual([true, false]);
    expect(await store.lease('a')).not.toBe(null);

    const heard = new Promise((resolve) => store.onAppend(resolve));
    await store.append((log) => log.add(observed('a'), '{}'));
    await heard;
  });

  test.each([
    ['cleanup', 166],
    ['generation', 168],
  ])(
    'a simulated history of %s gives the same hashes and the same rows as in memory, and rebuilds to them, also when pruned',
    async (_, seed) => {
      const { store, time, writer } = await fresh();
      const { database } = await simulate(seed);
      for (const { type, data, body, at, build, process } of database.log) {
        time.at = at;
        Object.assign(writer, { build, process });
        await store.append((log) => log.add({ type, ...data }, body ?? undefined));
      }
      expect(await store.head()).toEqual(database.head);
      for (const table of TABLE_NAMES) {
        const expected = [...database.tables.partitions(table).values()].flat().map(canonicalJson).sort();
        expect((await select(store, table)).map(canonicalJson).sort(), table).toEqual(expected);
      }
      expect(await store.rebuild()).toEqual({ ...database.head, changed: [], prunedUpTo: null });

      const middle = database.log.findLast(({ type }) => type === 'attempt').at;
      const laterOn = { now: () => plus(time.at, 2 * 86_400_000) };
      database.cursors.clear();
      const inMemory = new MemoryStore(writer, { now: () => time.at }, database);
      const pruning = await prune(store, laterOn, middle, null);
      expect(pruning).toEqual(await prune(inMemory, laterOn, middle, null));
      expect(Math.min(pruning.dropped, pruning.kept, pruning.forgotten)).toBeGreaterThan(0);
      expect(await replay(store)).toMatchObject({
        mismatches: [],
        prunedUpTo: pruning.cut.position,
        decisions: expect.toSatisfy((count) => count > 0),
      });
      expect((await store.rebuild()).changed).toEqual([]);
    },
  );
}
