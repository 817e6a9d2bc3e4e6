import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { logEntry, storedTypesOf } from '@sexton/model';
import pg from 'pg';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { lockKeyOf } from '../../packages/store/src/postgres/session.ts';
import { blocksOf } from '../support/manual.ts';
import { temporaryFolder } from '../support/scene.ts';
import { createDatabase, newPostgres, query } from '../support/servers.ts';
import { runSexton } from '../support/sexton.ts';
import { contentsOf, FILES, FIXTURES, unpackFixture } from './fixtures.ts';

const FORMATS = readdirSync(FIXTURES).sort();
const recorded = (format) => JSON.parse(readFileSync(join(FIXTURES, format, 'contents.json'), 'utf8'));

let postgres: object;
beforeAll(async () => {
  postgres = await newPostgres();
});
afterAll(() => postgres?.destroy());

test.each(FORMATS.flatMap((format) => Object.keys(FILES).map((form) => [form, format])))(
  'the %s store of format %s opens whole, replays, and can be written to',
  async (form, format) => {
    const home = temporaryFolder();
    let store = await unpackFixture(format, form, home, postgres);
    const cli = (...args) => runSexton(home, [...args, '--store', store, '-o', 'json']);
    expect(await contentsOf(store)).toEqual({ ...recorded(format)[form], mismatches: [], chainIntact: true });
    if (form === 'exported') {
      const file = store;
      store = await createDatabase(postgres);
      expect((await cli('import', file)).json.headHash).toBe(recorded(format)[form].headHash);
    }
    expect((await cli('rebuild')).json.identical).toBe(true);
    const note = {
      postgres: expect.stringContaining('restored from a backup'),
      exported: expect.stringContaining('imported'),
      // Format 1 did not note where its folder was, so a copy of it cannot be told from the original.
      embedded: format === '1' ? null : expect.stringContaining('or copied'),
    }[form];
    expect((await cli('pause')).json).toMatchObject({ changed: true, pause: { note } });
  },
);

test("an upgrade keeps other roles' rights, lists every kind again, and stops older processes", async () => {
  const home = temporaryFolder();
  const store = await unpackFixture('1', 'postgres', home, postgres);
  const appendAsFormat1 = () => query(store, 'select generation from checkpoint');
  await query(store, 'create role dashboard; grant select on deletions to dashboard');
  await appendAsFormat1();

  expect((await runSexton(home, ['deletions', '--store', store])).code).toBe(0);
  expect(await query(store, "select has_table_privilege('dashboard', 'deletions', 'select') as may")).toEqual(
    [{ may: true }],
  );
  expect(await query(store, 'select distinct resource_version from cursors')).toEqual([
    { resource_version: null },
  ]);
  await expect(appendAsFormat1()).rejects.toThrow('does not exist');

  await query(store, 'update checkpoint set version = version + 1');
  expect((await runSexton(home, ['pause', '--store', store])).stderr).toContain(
    'A newer Sexton has upgraded',
  );
});

test('a command does not upgrade a store under an older Sexton that is running', async () => {
  const home = temporaryFolder();
  const store = await unpackFixture('1', 'postgres', home, postgres);
  const [{ id }] = await query(store, 'select id from log_head');
  const older = new pg.Client(store);
  await older.connect();
  onTestFinished(() => older.end());
  await older.query('select pg_advisory_lock($1, $2)', lockKeyOf(id, 'leader:watcher'));

  expect((await runSexton(home, ['deletions', '--store', store])).stderr).toContain(
    'An older Sexton is running',
  );
  expect(await query(store, 'select name from sexton_migrations')).toEqual([{ name: '0001-create-log' }]);
});

test('an older store whose log is damaged is not folded again, and replay names the damage', async () => {
  const home = temporaryFolder();
  const store = await unpackFixture('1', 'postgres', home, postgres);
  const [{ position }] = await query(store, 'select position::int from log_head');
  await query(
    store,
    `set session_replication_role = replica; update records set process = 'x' where position = ${position}`,
  );

  const { json } = await runSexton(home, ['replay', '--store', store, '-o', 'json']);
  expect(json.mismatches).toMatchObject([{ type: 'altered-record', position }]);
  expect((await runSexton(home, ['deletions', '--store', store])).stderr).toContain('its log is damaged');
});

test('each form has a fixture with every type of record', () => {
  for (const form of Object.keys(FILES)) {
    const types = new Set(FORMATS.flatMap((format) => Object.keys(recorded(format)[form].types)));
    expect([...types].sort()).toEqual([...logEntry._zod.propValues.type].flatMap(storedTypesOf).sort());
  }
});

test("the manual's queries find something", async () => {
  const store = await unpackFixture(FORMATS.at(-1), 'postgres', temporaryFolder(), postgres);
  const uids = await query(store, 'select uid from objects');
  const [{ text }] = blocksOf('docs/store.md').filter(({ language }) => language === 'sql');
  for (const statement of text.trim().split('\n\n')) {
    const found = await query(
      store,
      uids.map(({ uid }) => `(${statement.replace('UID', uid).replace(/;$/, '')})`).join(' union all '),
    );
    expect(found.length, statement).toBeGreaterThan(0);
  }
});
