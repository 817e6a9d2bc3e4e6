/**
 * A disk that keeps only what was flushed: a file's bytes as of its last `fsync`, and a folder's names as of its own.
 * What is kept lies in a folder, so that threads and processes can share it. Plain JavaScript, as a thread loads it.
 */
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';

/** Inode numbers are used again. */
const identify = ({ ino, birthtimeNs }) => `${ino}-${birthtimeNs}`;
const statOf = (path) => fs.lstatSync(path, { bigint: true });

/** Notes every flush that this thread makes, until the function that it returns is called. */
export function recordFlushes(disk) {
  const { fsync, fsyncSync } = fs;
  const replace = (functions) => {
    Object.assign(fs, functions);
    syncBuiltinESMExports();
  };
  const record = (fd) => {
    if (fs.existsSync(join(disk, 'failing')))
      throw Object.assign(new Error('EIO: i/o error'), { code: 'EIO' });
    const [path, stat] = [`/proc/self/fd/${fd}`, fs.fstatSync(fd, { bigint: true })];
    const kept = join(disk, identify(stat));
    if (stat.isFile()) return fs.copyFileSync(path, kept);
    const entries = fs.readdirSync(path).map((name) => {
      const entry = statOf(join(path, name));
      return { name, id: identify(entry), isFolder: entry.isDirectory() };
    });
    fs.writeFileSync(kept, JSON.stringify(entries));
  };
  replace({ fsyncSync: record, fsync: (fd, done) => done(record(fd)) });
  return () => replace({ fsync, fsyncSync });
}

/**
 * Notes flushes too, and fills `remains` with what a kill and a power cut would each leave of `folder`. It does that
 * at a few flushes of each stage of a store's first start: before its database has its name, and after.
 *
 * @public The script of a test's thread calls it.
 */
export function keepRemains(disk, folder, remains) {
  recordFlushes(disk);
  const record = fs.fsyncSync;
  let [stage, flushes] = ['', 0];
  fs.fsyncSync = (fd) => {
    record(fd);
    const names = fs.readdirSync(folder).flatMap((name) => fs.readdirSync(join(folder, name)));
    const latest = names.filter((name) => name.startsWith('pgdata')).join();
    [stage, flushes] = [latest, latest === stage ? flushes + 1 : 1];
    if (![1, 12].includes(flushes)) return;
    const filter = (path) => !path.includes('socket');
    fs.cpSync(folder, join(remains, `kill-${stage}-${flushes}`), { recursive: true, filter });
    cutPower(disk, folder, join(remains, `cut-${stage}-${flushes}`));
  };
  fs.fsync = (fd, done) => done(fs.fsyncSync(fd));
  syncBuiltinESMExports();
}

export function failFlushes(disk) {
  fs.writeFileSync(join(disk, 'failing'), '');
}

/** Fills `target` with what `folder` would hold after a power cut at this moment. */
export function cutPower(disk, folder, target) {
  const recover = (id, isFolder, path) => {
    const kept = fs.existsSync(join(disk, id)) ? fs.readFileSync(join(disk, id)) : null;
    if (!isFolder) return fs.writeFileSync(path, kept ?? '');
    fs.mkdirSync(path, { recursive: true, mode: 0o700 });
    for (const entry of JSON.parse(kept ?? '[]')) recover(entry.id, entry.isFolder, join(path, entry.name));
  };
  recover(identify(statOf(folder)), true, target);
  return target;
}
