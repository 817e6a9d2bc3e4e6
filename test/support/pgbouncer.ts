import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, startServer } from '@sexton/sandbox';
import { onTestFinished } from 'vitest';
import { programsOf } from './programs.ts';
import { temporaryFolder } from './scene.ts';
import { query } from './servers.ts';

/** PgBouncer with its own defaults, of which session mode is one. Gives the same database's URL through it. */
export async function throughPgBouncer(directUrl: string): Promise<string> {
  const [dir, url, port] = [temporaryFolder(), new URL(directUrl), await freePort()];
  chmodSync(dir, 0o755);
  writeFileSync(join(dir, 'users'), `"${url.username}" "${url.password}"\n`);
  writeFileSync(
    join(dir, 'pgbouncer.ini'),
    `[databases]
* = host=${url.hostname} port=${url.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_file = ${join(dir, 'users')}
`,
  );
  url.port = String(port);
  const server = await startServer({
    program: (await programsOf('pgbouncer')).pgbouncer,
    // It refuses to run as root.
    args: [...(process.getuid() === 0 ? ['--user=nobody'] : []), join(dir, 'pgbouncer.ini')],
    logFile: join(dir, 'server.log'),
    isReady: () => query(url.href, 'select').then(() => true),
  });
  onTestFinished(() => server.stop());
  return url.href;
}
