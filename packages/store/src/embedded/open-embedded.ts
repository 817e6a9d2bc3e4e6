import { closeSync, existsSync, openSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isOutage, type Store } from '@sexton/engine';
import { messageOf, Problem } from '@sexton/model';
import { tryLock } from 'fs-native-extensions';
import { makeFlushedFolder } from '../flush.ts';
import type { Connection } from '../postgres/connection.ts';
import { openStoreOn, type StoreOptions } from '../postgres/open-postgres.ts';
import { NoStore } from '../problems.ts';
import { readFolderIdentity } from '../rollback/store-identity.ts';
import { startBridge } from './bridge.ts';
import { startEngine } from './engine.ts';
import { createSocketFolder, findSocketFolder, SOCKET_PORT } from './socket-folder.ts';

export interface EmbeddedOptions extends StoreOptions {
  /** The built form of engine-thread.ts. */
  readonly threadScript: URL;
  /** Called if the engine dies. This process cannot use the store again, and the next one recovers it. */
  onCrash(problem: Problem): void;
}

const WAIT_FOR_HOLDER_MS = 60_000;
const POLL_INTERVAL_MS = 100;
/** A service that is told to stop must do so soon. A command can let another command finish. */
const CLOSE_GRACE_MS = { service: 2000, command: 10 * 60_000 };

/**
 * Opens the store in a folder. One process at a time holds it and runs the engine, and any other is a client
 * of that one's socket. `sexton run` always waits to become the holder, as another holder could exit.
 */
export async function openEmbeddedStore(dir: string, options: EmbeddedOptions): Promise<Store> {
  const cleanUps: (() => unknown)[] = [];
  const afterClose = async (): Promise<void> => {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  };
  const dataDir = join(dir, 'pgdata');
  const onCrash = (error: unknown): void => {
    const message = `The engine of the store in ${dir} has died: ${messageOf(error)}. What it had committed is safe. Put the cause right, and start Sexton again.`;
    options.onCrash(new Problem('refused', message));
  };
  try {
    checkFolder(dir, options.create);
    if (options.isService) cleanUps.push(lockOutOtherServices(dir));

    for (let waitedMs = 0; waitedMs < WAIT_FOR_HOLDER_MS; waitedMs += POLL_INTERVAL_MS) {
      const unlock = lockFile(join(dir, 'store.lock'));
      if (unlock) {
        cleanUps.push(unlock);
        const engine = await startEngine(options.threadScript, dataDir, onCrash);
        cleanUps.push(() => engine.close());
        const folder = createSocketFolder(dir);
        cleanUps.push(folder.remove);
        const bridge = await startBridge(engine, folder.socketPath);
        cleanUps.push(() => bridge.close(CLOSE_GRACE_MS[options.isService ? 'service' : 'command']));
        return await openStoreOn(connectionTo(dir), options, {
          afterClose,
          folder: readFolderIdentity(dataDir),
        });
      }
      const client = options.isService ? null : await connectToHolder(dir, options);
      if (client) return client;
      await options.clock.sleep(POLL_INTERVAL_MS);
    }
    throw new Problem(
      'unavailable',
      `Another process holds the store in ${dir}, and has not let go for a minute.`,
    );
  } catch (error) {
    await afterClose();
    throw error instanceof Problem
      ? error
      : new Problem('refused', `Cannot open the store in ${dir}: ${messageOf(error)}`);
  }
}

function checkFolder(dir: string, create: boolean): void {
  if (statSync(dir, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new Problem(
      'input',
      `${dir} is a file. To be written to, a store must be a folder or a postgres:// URL.`,
    );
  }
  if (create) makeFlushedFolder(dir);
  else if (!existsSync(join(dir, 'pgdata')) && !existsSync(join(dir, 'run.lock'))) {
    throw new NoStore(
      'input',
      `There is no store in ${dir}. Start "sexton run", or name a store with --store.`,
    );
  }
}

/** Locks a file, and returns the release; null if it is held. A killed process leaves no stale lock. */
function lockFile(path: string): (() => void) | null {
  const fd = openSync(path, 'a', 0o600);
  if (tryLock(fd)) return () => closeSync(fd);
  closeSync(fd);
  return null;
}

function lockOutOtherServices(dir: string): () => void {
  const unlock = lockFile(join(dir, 'run.lock'));
  if (unlock) return unlock;
  throw new Problem(
    'refused',
    `Another "sexton run" is using ${dir}. To run several processes, use PostgreSQL.`,
  );
}

/** Returns null while the holder is starting or stopping. */
async function connectToHolder(dir: string, options: StoreOptions): Promise<Store | null> {
  if (!findSocketFolder(dir)) return null;
  const folder = readFolderIdentity(join(dir, 'pgdata'));
  return openStoreOn(connectionTo(dir), options, { isClient: true, folder }).catch((error: unknown) => {
    if (isOutage(error)) return null;
    throw error;
  });
}

function connectionTo(dir: string): Connection {
  // Every field is set, or the PG* variables of the user's shell would fill it in.
  const address = {
    host: findSocketFolder(dir) ?? dir,
    port: SOCKET_PORT,
    user: 'postgres',
    database: 'postgres',
  };
  return { config: { ...address, ssl: false, max: 1, idleTimeoutMillis: 0 }, label: `the store in ${dir}` };
}
