import { closeSync, fsync, fsyncSync, mkdirSync, openSync, readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import pLimit from 'p-limit';

/** A file system can serve flushes that wait together with one write to its journal. */
const CONCURRENT_FLUSHES = 16;

/** Calls fsync on a file or a folder. A new or renamed file needs its folder flushed too. */
export function flush(path: string): void {
  const fd = openSync(path, 'r');
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

export async function flushTree(folder: string): Promise<void> {
  const names = ['.', ...readdirSync(folder, { recursive: true, encoding: 'utf8' })];
  await pLimit(CONCURRENT_FLUSHES).map(names, (name) => {
    const fd = openSync(join(folder, name), 'r');
    return promisify(fsync)(fd).finally(() => closeSync(fd));
  });
}

/** Creates an owner-only folder and any missing parents, and flushes them so that they survive a power cut. */
export function makeFlushedFolder(path: string): void {
  const first = mkdirSync(resolve(path), { recursive: true, mode: 0o700 });
  for (let made = resolve(path); first && made.startsWith(first); made = dirname(made)) flush(dirname(made));
}
