/** A folder as one file: JSON, from each path to its deflated content, or to null for a folder. npm would leave empty folders out of a package. */
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';

export function packFolder(folder: string): string {
  const contentOf = (path: string): string | null =>
    statSync(path).isDirectory() ? null : deflateSync(readFileSync(path)).toString('base64');
  // Sorting puts each folder before what is in it.
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  return JSON.stringify(Object.fromEntries(paths.map((path) => [path, contentOf(join(folder, path))])));
}

/** Creates the folder, which only its owner can read. */
export function unpackFolder(packed: string, folder: string): void {
  mkdirSync(folder, { mode: 0o700 });
  for (const [path, content] of Object.entries<string | null>(JSON.parse(packed))) {
    if (content === null) mkdirSync(join(folder, path), { mode: 0o700 });
    else writeFileSync(join(folder, path), inflateSync(Buffer.from(content, 'base64')), { mode: 0o600 });
  }
}
