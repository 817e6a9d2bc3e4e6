import { randomUUID } from 'node:crypto';
import { systemClock } from '@sexton/host';
import { openBullQueue } from '@sexton/queue';
import { replay } from '@sexton/verify';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { openPostgresStore } from '../../packages/store/src/postgres/open-postgres.ts';
import { throughPgBouncer } from '../support/pgbouncer.ts';
import { queueConformance } from '../support/queue-conformance.ts';
import { createDatabase, newPostgres, newValkey, query } from '../support/servers.ts';
import { storeConformance } from '../support/store-conformance.ts';

const [postgres, valkey] = [await newPostgres(), await newValkey()];
afterAll(() => Promise.all([postgres.destroy(), valkey.destroy()]));

const ELECTION = { type: 'leader-elected', role: 'watcher' };

async function open(url, options = {}) {
  const store = await openPostgresStore(url, {
    writer: { build: 'test', process: randomUUID() },
    clock: systemClock,
    create: true,
    ...options,
  });
  onTestFinished(() => store.close());
  return store;
}

async function storeWithRecords() {
  const url = await createDatabase(postgres);
  const store = await open(url);
  await store.append((log) => [1, 2, 3, 4].map(() => log.add(ELECTION)));
  return { url, store };
}

describe('BullMQ', () =>
  queueConformance(async () => {
    const queue = await openBullQueue({ url: valkey.url, storeId: randomUUID(), logger: console });
    onTestFinished(() => queue.close());
    return queue;
  }));

describe('PostgreSQL', () => {
  storeConformance(async (options) => open(await createDatabase(postgres), options));

  test("processes that start together migrate once, and each append sees the others'", async () => {
    const url = await createDatabase(postgres);
    const stores = await Promise.all([open(url), open(url), open(url), open(url)]);
    const elect = (log) => [log.view.rows('leaders', 'watcher')[0]?.term ?? 0, log.add(ELECTION)];
    const run = async (store) => {
      for (let round = 0; round < 20; round += 1) {
        const [previous, position] = await store.append(elect);
        expect(position).toBe(previous + 1);
      }
    };
    await Promise.all(stores.map(run));
    expect(await replay(stores[0])).toMatchObject({ records: 80, chainIntact: true });
  });

  test('a store that another process has half set up is no store yet', async () => {
    const url = await createDatabase(postgres);
    await open(url);
    await query(url, 'drop table checkpoint');
    await expect(open(url, { create: false })).rejects.toThrow('has not set up');
  });

  test('a lease excludes other processes, and goes with its session', async () => {
    const url = await createDatabase(postgres);
    const [first, second] = [await open(url), await open(url)];
    const lease = await first.lease('a');
    expect(await second.lease('a')).toBe(null);
    await query(
      url,
      "select pg_terminate_backend(pid, 5000) from pg_locks where locktype = 'advisory' and database = (select oid from pg_database where datname = current_database())",
    );
    await expect.poll(() => lease.lost.aborted).toBe(true);
    expect(await second.lease('a')).not.toBe(null);
  });

  test('behind PgBouncer, appends are heard, a lease has one holder, and a frozen transaction has its limit', async () => {
    const direct = await createDatabase(postgres);
    const url = await throughPgBouncer(direct);
    const [first, second] = [await open(url), await open(url)];
    const lease = await first.lease('a');
    expect(await second.lease('a')).toBe(null);
    const appended = new Promise((resolve) => second.onAppend(resolve));
    // A trigger sees the settings of the session that appends.
    await query(
      direct,
      `create table seen (setting text);
      create function note() returns trigger language plpgsql as $$
      begin insert into seen values (current_setting('idle_in_transaction_session_timeout')); return null; end $$;
      create trigger note after insert on records execute function note()`,
    );
    await first.append((log) => log.add(ELECTION));
    await appended;
    expect(await query(direct, 'select setting from seen')).toEqual([{ setting: '10s' }]);
    await lease.release();
    expect(await second.lease('a')).not.toBe(null);
  });

  test.each(["update records set type = 'x'", 'delete from records', 'truncate records'])(
    'the database refuses: %s',
    async (statement) => {
      await expect(query((await storeWithRecords()).url, statement)).rejects.toThrow(
        'the log is append-only',
      );
    },
  );

  test.each([
    ["update records set process = 'other' where position = 2", 'altered-record', 2],
    [`update records set data = data::jsonb || '{"extra": 1}' where position = 3`, 'altered-record', 3],
    ["update records set body = '{}' where position = 1", 'altered-record', 1],
    ['delete from records where position = 2', 'missing-record', 2],
    ['delete from records where position > 2', 'missing-record', 3],
  ])('replay catches a superuser who does: %s', async (statement, type, position) => {
    const { url, store } = await storeWithRecords();
    await query(url, `set session_replication_role = replica; ${statement}`);
    expect(await replay(store)).toMatchObject({ chainIntact: false, mismatches: [{ type, position }] });
    await expect(store.rebuild()).rejects.toThrow('Nothing was changed');
  });

  test.each([
    ['update leaders set term = 1', ['leaders']],
    ['drop table leaders, checkpoint; drop table objects cascade', ['leaders']],
    ['delete from checkpoint', []],
  ])('a rebuild puts right: %s', async (statement, changed) => {
    const { url, store } = await storeWithRecords();
    await query(url, statement);
    expect(await (await open(url, { create: false })).rebuild()).toMatchObject({ changed });
    expect(await store.append((log) => log.view.rows('leaders', 'watcher')[0].term)).toBe(4);
  });

  test('a command that only reads sets nothing up', async () => {
    const url = await createDatabase(postgres);
    await expect(open(url, { create: false })).rejects.toThrow('has not set up');
    expect(await query(url, "select from pg_tables where schemaname = 'public'")).toEqual([]);
  });
});
