import { existsSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { startApi } from '@sexton/api';
import type { Store } from '@sexton/engine';
import { checkExportFile, openExportFile, systemClock } from '@sexton/host';
import { queriesOn } from '@sexton/protocol';
import { prune } from '@sexton/retention';
import { replay } from '@sexton/verify';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { openExportedStore } from '../../packages/store/src/exported/open-exported.ts';
import { openPostgresStore } from '../../packages/store/src/postgres/open-postgres.ts';
import { temporaryFolder } from '../support/scene.ts';
import { createDatabase, newPostgres, query } from '../support/servers.ts';
import { runSexton } from '../support/sexton.ts';

const postgres = await newPostgres();
afterAll(() => postgres.destroy());

const writer = { build: 'test', process: 'test' };
const open = (url) => openPostgresStore(url, { writer, clock: systemClock, create: true });
const read = (file) => openExportFile(file, file, 'Reading', () => {});

async function openForTest(url) {
  const store = await open(url);
  onTestFinished(() => store.close());
  return store;
}

/** The example's log, pruned, and then six more records. */
let template: string;
/** It stays empty, as every import into it is refused. */
let target: Store;
beforeAll(async () => {
  template = await createDatabase(postgres);
  const store = await open(template);
  const { header, chunks } = await read(resolve('examples/incident/incident.sexton'));
  await store.load(header.head, chunks);
  await prune(store, systemClock, '9999-01-01T00:00:00.000Z', null);
  for (let count = 0; count < 6; count += 1)
    await store.append((log) => log.add({ type: 'leader-elected', role: 'watcher' }));
  await store.close();
  target = await open(await createDatabase(postgres));
  return () => target.close();
});

async function storeDamagedBy(statement) {
  const url = await createDatabase(postgres, template);
  const store = await openForTest(url);
  await query(url, `set session_replication_role = replica; ${statement}`);
  return { url, store };
}

const LATE = 'where position = (select position - 2 from log_head)';
const KEPT = 'where position = (select min(position) from records)';
const PRUNING = "where type = 'pruned'";

test.each([
  `update records set process = 'other' ${LATE}`,
  `update records set hash = 'short' ${LATE}`,
  `update records set at = 'infinity' ${LATE}`,
  `update records set data = (repeat('[', 9000) || repeat(']', 9000))::json ${LATE}`,
  `delete from records ${LATE}`,
  'delete from records where position = (select position from log_head)',
  "update log_head set hash = 'other'",
  'update log_head set position = position + 1',
  `update log_head set (position, hash) = (select position, encode(hash, 'hex') from records ${LATE})`,
  `update records set process = 'other' ${KEPT}`,
  `delete from records ${KEPT}`,
  "update snapshot_parts set content = '{}' where index = 1",
  'delete from snapshot_parts where index = 1',
  `update records set data = '{}' ${PRUNING}`,
  `update records set version = 99 ${PRUNING}`,
  `delete from records ${PRUNING}`,
])('the file fails replay as the store does, and cannot be imported, after: %s', async (statement) => {
  const { url, store } = await storeDamagedBy(statement);
  const file = join(temporaryFolder(), 'all.sexton');
  writeFileSync(file, Buffer.concat(await (await queriesOn(store, systemClock).export()).toArray()));

  const report = await replay(store);
  expect(report.chainIntact).toBe(false);
  expect(await replay(await openExportedStore(await read(file), writer))).toEqual(report);
  const { damage, records } = await checkExportFile(file, file);
  expect(damage).toBe(report.mismatches[0].message);
  expect(await query(url, 'select count(*)::int from records')).toEqual([{ count: records }]);

  // Past the note in the file's last line, which anyone could take out.
  const { header, chunks } = await read(file);
  await expect(target.load(header.head, chunks)).rejects.toThrow();
  expect(await target.records({ limit: 1 })).toEqual([]);
});

test('a sound log is exported with no projections', async () => {
  const { url } = await storeDamagedBy('drop table leaders, checkpoint');
  const exported = await runSexton(temporaryFolder(), ['export', 'all.sexton', '--store', url, '-o', 'json']);
  expect(exported).toMatchObject({ code: 0, stderr: '', json: { damage: null } });
});

test('through a server, export says that the log is broken, replay says where, and import refuses', async () => {
  const home = temporaryFolder();
  const sexton = (...args) => runSexton(home, args);
  const { url, store } = await storeDamagedBy(`update records set process = 'other' ${LATE}`);
  const damage = `Record ${(await store.head()).position - 2} does not match its hash.`;
  const saysSo = expect.stringContaining(damage);
  const options = { host: '127.0.0.1', port: 0, store, clock: systemClock, logger: console };
  const api = await startApi({ ...options, servesQueries: true });
  onTestFinished(() => api.close());

  expect(await sexton('export', 'all.sexton', '--server', api.url, '-o', 'json')).toMatchObject({
    code: 0,
    stderr: saysSo,
    json: { damage },
  });
  expect(await sexton('replay', '--store', 'all.sexton')).toMatchObject({ code: 1, stdout: saysSo });
  expect(await sexton('import', 'all.sexton', '--store', 'new')).toMatchObject({ code: 1, stderr: saysSo });
  expect(existsSync(join(home, 'new'))).toBe(false);

  await sexton('export', 'sound.sexton', '--store', template);
  expect(await sexton('import', 'sound.sexton', '--store', url)).toMatchObject({ code: 1, stderr: saysSo });
});
