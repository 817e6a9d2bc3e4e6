import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unpackFolder } from '../../packages/store/src/embedded/packed-folder.ts';

/** An embedded store's folder with PostgreSQL's own files in it, and none of Sexton's tables. */
export async function emptyStoreIn(dir: string): Promise<string> {
  mkdirSync(dir, { mode: 0o700, recursive: true });
  unpackFolder(readFileSync('dist/empty-database.json', 'utf8'), join(dir, 'pgdata'));
  return dir;
}
