import { chownSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort, startServer } from '../../packages/sandbox/src/server-process.ts';
import { execute, programsOf } from './programs.ts';
import { query } from './servers.ts';

const NOBODY = 65_534;

/** A streaming replica, which can fall behind its primary and take over its address. */
export async function startStandby(primary) {
  const { postgres } = await programsOf('postgres');
  const dir = mkdtempSync(join(tmpdir(), 'sexton-standby-'));
  const account = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (account) chownSync(dir, account.uid, account.gid);
  const [data, spawnOptions] = [join(dir, 'data'), { ...account, cwd: dir, env: { LC_ALL: 'C' } }];
  const copying = [
    '--dbname',
    primary.url,
    '--pgdata',
    data,
    '--write-recovery-conf',
    '--checkpoint=fast',
    '--no-sync',
  ];
  await execute((await programsOf('postgres-client')).pg_basebackup, copying, spawnOptions);

  const listenAt = (url) =>
    startServer({
      program: postgres,
      args: ['-D', data, '-h', '127.0.0.1', '-p', new URL(url).port, '-k', '', '-N', '300', '-F'],
      logFile: join(dir, 'server.log'),
      stopSignal: 'INT',
      spawnOptions,
      isReady: () => query(url, 'select').then(() => true),
    });
  const ownUrl = Object.assign(new URL(primary.url), { port: await freePort() }).href;
  let server = await listenAt(ownUrl);

  return {
    url: primary.url,
    stop: () => server.stop(),
    destroy: () => server.stop().then(() => rmSync(dir, { recursive: true, force: true })),
    /** It has all that is committed so far, and gets nothing more. */
    async fallBehind() {
      const [{ lsn }] = await query(primary.url, 'select pg_current_wal_flush_lsn() as lsn');
      while (!(await query(ownUrl, 'select pg_last_wal_replay_lsn() >= $1 as has', [lsn]))[0].has)
        await sleep(20);
      await server.stop();
    },
    /** A primary that stops first sends all that it has to a replica that is following it. */
    async takeOver() {
      await primary.stop();
      await server.stop();
      server = await listenAt(primary.url);
      await query(primary.url, 'select pg_promote()');
    },
  };
}
