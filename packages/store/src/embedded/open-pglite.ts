import { fsyncSync } from 'node:fs';
import { dirname } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';
import { flush } from '../flush.ts';
import type { Engine } from './engine.ts';

const START_PARAMS = [
  // PGlite turns flushing off with `-F`, and its `fdatasync`, which PostgreSQL would choose, does nothing.
  ...PGlite.defaultStartParams.filter((param) => param !== '-F'),
  ...['-c', 'fsync=on', '-c', 'wal_sync_method=fsync'],
  // PGlite takes all of this at its start. The system caches the files too, in memory that it can take back.
  ...['-c', 'shared_buffers=16MB'],
];

/** The exit status with which PGlite unwinds from an ordinary SQL error. */
const SQL_ERROR_STATUS = 100;

/** What Emscripten's file system has beyond its published types. */
interface NodeFsDriver {
  readonly stream_ops: { fsync?(stream: { readonly nfd: number; readonly node: object }): void };
  realPath(node: object): string;
  /** Turns Node's errors into the numbers that PostgreSQL expects, with `convertNodeCode`. */
  tryFSOperation(operation: () => void): void;
  convertNodeCode(error: Error): number;
}

/** A file system in which `fsync` reaches the disk. Emscripten's own driver ignores the call. */
class FlushingFs extends NodeFS {
  /** Kept for error messages, as the driver throws only a number. */
  lastError: Error | undefined;

  override async init(...args: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const result = await super.init(...args);
    result.emscriptenOpts.preRun?.push(({ NODEFS }) => {
      const driver = NODEFS as unknown as NodeFsDriver;
      const flushedNames = new WeakSet<object>();
      driver.stream_ops.fsync = ({ nfd, node }) =>
        driver.tryFSOperation(() => {
          fsyncSync(nfd);
          // PostgreSQL counts on the file system to flush a new table's name along with its file, and not all do.
          if (!flushedNames.has(node)) flush(dirname(driver.realPath(node)));
          flushedNames.add(node);
        });
      const { convertNodeCode } = driver;
      driver.convertNodeCode = (error) => {
        this.lastError = error;
        return convertNodeCode(error);
      };
    });
    return result;
  }
}

/**
 * A PGlite that flushes each commit, and that calls `die` where a PostgreSQL server would end, as when it cannot
 * write its log. Left to itself PGlite swallows that, and runs on with locks held that nothing will release.
 */
export async function openPglite(dataDir: string, die: (cause: string) => never): Promise<Engine> {
  let fatalMessage: string | undefined;
  const fs = new FlushingFs(dataDir);
  const dieWith = (error: unknown): never =>
    die(
      fatalMessage ??
        (error instanceof Error ? error : (fs.lastError ?? new Error('no cause was given'))).message,
    );
  const pglite = await PGlite.create({
    fs,
    startParams: START_PARAMS,
    onStderr(line) {
      fatalMessage ??= /^\S.*?\] (?:PANIC|FATAL): +(.*)/.exec(line)?.[1];
      return false;
    },
  }).catch(dieWith);

  const serveRequest = pglite.Module._PostgresMainLoopOnce;
  pglite.Module._PostgresMainLoopOnce = () => {
    try {
      serveRequest();
    } catch (error) {
      if ((error as { status?: number }).status === SQL_ERROR_STATUS) throw error;
      dieWith(error);
    }
  };
  return {
    // Not `execProtocolRaw`, which parses every reply and keeps it for ever.
    async exchange(messages) {
      const parts: Uint8Array[] = [];
      // Each part is a view of memory that the engine goes on to use again.
      const onRawData = (part: Uint8Array): void => void parts.push(part.slice());
      await pglite.execProtocolRawStream(messages, { onRawData }).catch(dieWith);
      return Buffer.concat(parts);
    },
    close: () => pglite.close(),
  };
}
