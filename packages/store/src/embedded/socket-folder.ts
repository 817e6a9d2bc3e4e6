import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const SOCKET_PORT = 5432;
const SOCKET_FILE = `.s.PGSQL.${SOCKET_PORT}`;
/** macOS allows 104 bytes, Linux 108. */
const MAX_SOCKET_PATH_BYTES = 100;

export interface SocketFolder {
  readonly socketPath: string;
  remove(): void;
}

/** Makes the owner-only folder `socket` in a store: a link to a temporary one if the path is too long. */
export function createSocketFolder(storeDir: string): SocketFolder {
  const inStore = join(realpathSync(storeDir), 'socket');
  rmSync(inStore, { recursive: true, force: true });
  const fits = Buffer.byteLength(join(inStore, SOCKET_FILE)) <= MAX_SOCKET_PATH_BYTES;
  const folder = fits ? inStore : mkdtempSync(join(tmpdir(), 'sexton-'));
  if (fits) mkdirSync(folder, { mode: 0o700 });
  else symlinkSync(folder, inStore);
  return {
    socketPath: join(folder, SOCKET_FILE),
    remove: () => {
      for (const path of [folder, inStore]) rmSync(path, { recursive: true, force: true });
    },
  };
}

/** The folder to give a PostgreSQL client as its host, if the store has one. */
export function findSocketFolder(storeDir: string): string | undefined {
  try {
    return realpathSync(join(storeDir, 'socket'));
  } catch {
    return undefined;
  }
}
