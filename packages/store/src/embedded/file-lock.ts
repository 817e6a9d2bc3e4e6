import { closeSync, openSync } from 'node:fs';
import { tryLock } from 'fs-native-extensions';

/** Locks a file, and returns the release; null if it is held. A killed process leaves no stale lock. */
export function lockFile(path: string): (() => void) | null {
  const fd = openSync(path, 'a', 0o600);
  if (tryLock(fd)) return () => closeSync(fd);
  closeSync(fd);
  return null;
}
