import { closeSync, fsyncSync, mkdirSync, openSync, readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

/** Calls fsync on a file or a folder. A new or renamed file needs its folder flushed too. */
export function flush(path: string): void {
  const fd = openSync(path, 'r');
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

export function flushTree(folder: string): void {
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) flush(join(folder, name));
  flush(folder);
}

/** Creates an owner-only folder and any missing parents, and flushes them so that they survive a power cut. */
export function makeFlushedFolder(path: string): void {
  const first = mkdirSync(resolve(path), { recursive: true, mode: 0o700 });
  for (let made = resolve(path); first && made.startsWith(first); made = dirname(made)) flush(dirname(made));
}
