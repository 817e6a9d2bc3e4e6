/**
 * Makes the database that a new embedded store starts from. PGlite's initdb takes seconds and 800 MB,
 * so it runs here, in the build, and never for a user.
 */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { packFolder } from '../packages/store/src/embedded/packed-folder.ts';

const INPUTS = [
  'scripts/empty-database.ts',
  'packages/store/src/embedded/packed-folder.ts',
  'node_modules/@electric-sql/pglite/package.json',
];

const TRIM = [
  // The templates are two thirds of the files, and PGlite serves only one database.
  'update pg_database set datistemplate = false',
  'drop database template0',
  'drop database template1',
  // This leaves one file of the write-ahead log, all but empty.
  'set wal_recycle = off',
  'select pg_switch_wal()',
];

/** Returns the path of the packed database, which is made again only if one of its inputs has changed. */
export async function buildEmptyDatabase(): Promise<string> {
  const digest = createHash('sha256').update(Buffer.concat(INPUTS.map((path) => readFileSync(path))));
  const cache = join('node_modules/.cache/sexton', digest.digest('hex'));
  const file = join(cache, 'empty-database.json');
  if (existsSync(file)) return file;

  mkdirSync(cache, { recursive: true });
  const dataDir = mkdtempSync(join(cache, 'pgdata-'));
  const pglite = await PGlite.create(dataDir);
  for (const command of TRIM) await pglite.exec(command);
  await pglite.close();
  writeFileSync(`${dataDir}.json`, packFolder(dataDir));
  renameSync(`${dataDir}.json`, file);
  rmSync(dataDir, { recursive: true });
  return file;
}
