import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { systemClock } from '@sexton/host';
import { openBullQueue } from '@sexton/queue';
import { replay } from '@sexton/verify';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openPostgresStore } from '../../packages/store/src/postgres/open-postgres.ts';
import { execute, programsOf } from '../support/programs.ts';
import { temporaryFolder } from '../support/scene.ts';
import { createDatabase, newPostgres, newValkey, query } from '../support/servers.ts';
import { startStandby } from '../support/standby.ts';

const [postgres, valkey] = [await newPostgres(), await newValkey()];
const tools = await programsOf('postgres-client');
const cleanUps = [postgres.destroy, valkey.destroy];
afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

async function open(url, { hasRedis = false } = {}) {
  const store = await openPostgresStore(url, {
    writer: { build: 'test', process: randomUUID() },
    clock: systemClock,
    create: true,
  });
  cleanUps.push(() => store.close());
  if (!hasRedis) return store;
  const queue = await openBullQueue({ url: valkey.url, storeId: store.id, logger: console });
  cleanUps.push(() => queue.close());
  store.continuity.useWitness(queue.witness);
  return store;
}

/** Appends a record, and returns the pause in force at that point, which an attempt would see. */
const append = (store) =>
  store.append((log) => {
    log.add({ type: 'leader-elected', role: 'watcher' });
    return log.view.rows('pauses', '')[0]?.note ?? null;
  });
const resume = (store) =>
  store.append((log) => log.add({ type: 'resumed', by: { username: 'me', via: 'store' } }));

/** After a few appends in a row, a process no longer waits for the log's lock. */
async function inUse(url, options?) {
  const store = await open(url, options);
  for (let round = 0; round < 5; round += 1) await append(store);
  await store.continuity.check();
  return store;
}

async function dump(url) {
  const file = join(temporaryFolder(), 'dump');
  await execute(tools.pg_dump, ['--format=custom', `--file=${file}`, url]);
  return (into, ...flags) =>
    execute(tools.pg_restore, ['--exit-on-error', ...flags, `--dbname=${into}`, file]);
}

test('a backup that is restored under a running process pauses it, once', async () => {
  const url = await createDatabase(postgres);
  const [running, idle] = [await inUse(url), await open(url)];
  const restore = await dump(url);
  await append(idle);
  await restore(url, '--clean');

  expect(await append(running)).toContain('restored from a backup');
  await resume(running);
  expect([await append(idle), await append(await open(url))]).toEqual([null, null]);
  expect(await replay(running)).toMatchObject({ mismatches: [], chainIntact: true });
});

test('reading a restored backup tells of the pause, and leaves the log as it is', async () => {
  const [url, other] = [await createDatabase(postgres), await createDatabase(postgres)];
  const original = await inUse(url);
  await (await dump(url))(other);
  const copy = await open(other);
  expect([await copy.continuity.findRollback(), await copy.head()]).toEqual([
    'copied',
    await original.head(),
  ]);
  expect(await append(original)).toBeNull();
});

test("a role that may not read the server's identity still works, and still notices a restore", async () => {
  const [url, other] = [await createDatabase(postgres), await createDatabase(postgres)];
  await query(url, "create role limited login password 'limited'");
  const limit = async (each) => {
    await query(
      each,
      'grant all on schema public to limited; revoke execute on function pg_control_system, pg_current_wal_lsn from public',
    );
    return Object.assign(new URL(each), { username: 'limited', password: 'limited' }).href;
  };
  const [limited, otherLimited] = [await limit(url), await limit(other)];
  await inUse(limited);
  expect(await append(await open(limited))).toBeNull();
  await (await dump(url))(otherLimited, '--no-owner', '--no-acl');
  expect(await append(await open(otherLimited))).toContain('restored from a backup');
});

test('a restart of the server pauses nothing', async () => {
  const url = await createDatabase(postgres);
  const running = await inUse(url);
  await postgres.stop();
  await postgres.start();
  expect([await append(await open(url)), await append(running)]).toEqual([null, null]);
});

describe('after a failover', () => {
  const LOST = expect.stringContaining('lacks records');
  const UNKNOWN = expect.stringContaining('nothing shows that it kept every record');
  /** Who made the append that the replica lacks; who appends first afterwards; and the pause that they meet. */
  const CASES = [
    ['nobody', 'the running process', null],
    ['nobody', 'a new process with Redis', null],
    ['nobody', 'a new process', UNKNOWN],
    ['the running process', 'the running process', LOST],
    ['the running process', 'a new process with Redis', LOST],
    ['a command, overheard', 'the running process', LOST],
    ['a process with Redis', 'the running process', LOST],
    ['a command, overheard', 'a new process', UNKNOWN],
  ];
  const stores = new Map();

  // One failover serves them all, each in a database of its own.
  beforeAll(async () => {
    const primary = await newPostgres();
    cleanUps.push(primary.destroy);
    const standby = await startStandby(primary);
    cleanUps.push(standby.destroy);
    for (const [loser, first] of CASES) {
      const url = await createDatabase(primary);
      const hasRedis = `${loser}${first}`.includes('Redis');
      stores.set(loser + first, { url, running: await inUse(url, { hasRedis }) });
    }
    await standby.fallBehind();
    for (const [loser, first] of CASES) {
      const { url, running } = stores.get(loser + first);
      if (loser === 'the running process') await append(running).then(() => running.continuity.check());
      if (loser === 'a process with Redis') await inUse(url, { hasRedis: true });
      if (loser !== 'a command, overheard') continue;
      const heard = new Promise((resolve) => running.onAppend(resolve));
      // The lease is granted on the connection that listens.
      await running.lease('listening');
      await append(await open(url));
      await heard;
    }
    await standby.takeOver();
  });

  test.each(CASES)('that lost an append by %s, %s meets the right pause', async (loser, first, pause) => {
    const { url, running } = stores.get(loser + first);
    const store =
      first === 'the running process' ? running : await open(url, { hasRedis: first.includes('Redis') });
    expect(await append(store)).toEqual(pause);
    if (pause) await resume(store);
    expect([await append(running), await append(await open(url, { hasRedis: true }))]).toEqual([null, null]);
  });
});
