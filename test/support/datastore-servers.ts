import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { freePort, type Programs, type Server, type ServerSpec, startServer } from '@sexton/sandbox';

const NOBODY = 65_534;

export interface Datastore extends Server {
  /** With its password. */
  readonly url: string;
  /** Stops it for good, and removes its data. */
  destroy(): Promise<void>;
}

/** In PEM. A server that is given one takes no connection without TLS. */
export interface Certificate {
  readonly cert: string;
  readonly key: string;
}

/** A PostgreSQL with its ordinary durability. It refuses to run as root, so root starts it as nobody. */
export function startPostgres(programs: Programs<'postgres'>, tls?: Certificate): Promise<Datastore> {
  return startIn('postgres', async (dir, port, password) => {
    const account = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
    const spawnOptions = { ...account, cwd: dir, env: { LC_ALL: 'C' } };
    const [data, passwordFile] = [join(dir, 'data'), join(dir, 'password')];
    writeFileSync(passwordFile, password);
    if (account) for (const path of [dir, passwordFile]) chownSync(path, account.uid, account.gid);
    const setUp = [
      '--username=postgres',
      `--pwfile=${passwordFile}`,
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      '--no-sync',
      data,
    ];
    await promisify(execFile)(programs.initdb, setUp, spawnOptions);
    const tlsFiles = tls && {
      'server.crt': tls.cert,
      'server.key': tls.key,
      'pg_hba.conf': 'hostssl all all 127.0.0.1/32 scram-sha-256\n',
    };
    for (const [name, text] of Object.entries(tlsFiles ?? {})) {
      writeFileSync(join(data, name), text, { mode: 0o600 });
      if (account) chownSync(join(data, name), account.uid, account.gid);
    }
    return {
      url: `postgres://postgres:${password}@127.0.0.1:${port}/postgres`,
      program: programs.postgres,
      args: [
        '-D',
        data,
        '-h',
        '127.0.0.1',
        '-p',
        String(port),
        '-k',
        '',
        '-N',
        '300',
        ...(tls ? ['-l'] : []),
      ],
      stopSignal: 'INT',
      spawnOptions,
      isReady: async () => /^ready/m.test(readFileSync(join(data, 'postmaster.pid'), 'utf8')),
    };
  });
}

/** A Valkey that saves nothing: Sexton needs nothing from it to survive. */
export function startValkey(programs: Programs<'valkey'>, tls?: Certificate): Promise<Datastore> {
  return startIn('valkey', async (dir, port, password) => {
    const pem = join(dir, 'server.pem');
    if (tls) writeFileSync(pem, tls.cert + tls.key);
    const listening = tls
      ? { port: 0, 'tls-port': port, 'tls-cert-file': pem, 'tls-key-file': pem, 'tls-auth-clients': 'no' }
      : { port };
    const settings = { bind: '127.0.0.1', ...listening, requirepass: password, dir, save: '' };
    return {
      url: `${tls ? 'rediss' : 'redis'}://:${password}@127.0.0.1:${port}`,
      program: programs['valkey-server'],
      args: Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]),
      isReady: () => acceptsConnections(port),
    };
  });
}

async function startIn(
  name: string,
  prepare: (
    dir: string,
    port: number,
    password: string,
  ) => Promise<Omit<ServerSpec, 'logFile'> & { url: string }>,
): Promise<Datastore> {
  const dir = mkdtempSync(join(tmpdir(), `sexton-${name}-`));
  const remove = (): void => rmSync(dir, { recursive: true, force: true });
  try {
    const spec = await prepare(dir, await freePort(), randomBytes(12).toString('hex'));
    const server = await startServer({ ...spec, logFile: join(dir, 'server.log') });
    return { ...server, url: spec.url, destroy: () => server.stop().then(remove) };
  } catch (error) {
    remove();
    throw error;
  }
}

async function acceptsConnections(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  await once(socket, 'connect');
  socket.destroy();
  return true;
}
