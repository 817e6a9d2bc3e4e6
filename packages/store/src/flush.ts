import { closeSync, fsyncSync, mkdirSync, openSync, readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

/** Puts a file's bytes, or a folder's names, on the disk. A new or renamed file needs its folder flushed too. */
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

/** Makes an owner-only folder, and those above it, so that a power cut cannot take them away. */
export function makeFlushedFolder(path: string): void {
  const first = mkdirSync(resolve(path), { recursive: true, mode: 0o700 });
  for (let made = resolve(path); first && made.startsWith(first); made = dirname(made)) flush(dirname(made));
}
