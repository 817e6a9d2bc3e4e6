import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { openPool } from '../../packages/store/src/postgres/connection.ts';
import { readSslSettings } from '../../packages/store/src/postgres/ssl-mode.ts';
import { selfSigned } from '../support/certificate.ts';
import { execute, programsOf } from '../support/programs.ts';
import { newPostgres, query } from '../support/servers.ts';
import { runSexton } from '../support/sexton.ts';

const root = mkdtempSync(join(tmpdir(), 'sexton-test-'));
function folder(...names) {
  mkdirSync(join(root, ...names), { recursive: true });
  return join(root, ...names);
}
const ours = selfSigned(folder('ours'), '/CN=db', 'subjectAltName=DNS:localhost');
const stranger = selfSigned(folder('stranger'), '/CN=stranger', 'subjectAltName=DNS:localhost');
const [withTls, withoutTls] = await Promise.all([newPostgres(ours), newPostgres()]);
const { psql } = await programsOf('postgres-client');
afterAll(async () => {
  await Promise.all([withTls.destroy(), withoutTls.destroy()]);
  rmSync(root, { recursive: true });
});

// The user's name says which connections the server takes.
const admin = `${withTls.url}?sslmode=no-verify`;
const [{ hba_file }] = await query(admin, 'show hba_file');
const RULES = { either: 'host', secure: 'hostssl', plain: 'hostnossl' };
const lines = Object.entries(RULES).map(([user, type]) => `${type} all ${user} 127.0.0.1/32 trust\n`);
writeFileSync(hba_file, `${lines.join('')}hostssl all postgres 127.0.0.1/32 trust\n`);
await query(
  admin,
  `${Object.keys(RULES)
    .map((user) => `create user ${user};`)
    .join('')} select pg_reload_conf()`,
);

const as = (user, host = 'localhost') => `postgres://${user}@${host}:${new URL(withTls.url).port}/postgres`;
const SERVERS = {
  'has no TLS': withoutTls.url,
  'takes either': as('either'),
  'takes only TLS': as('secure'),
  'rejects TLS': as('plain'),
  'has a certificate for another name': as('secure', '127.0.0.1'),
};
const HOW =
  "select case when ssl then 'tls' else 'plain' end as how from pg_stat_ssl where pid = pg_backend_pid()";

function byPsql(url, env) {
  return execute(psql, ['-XAtwc', HOW, url], { env: { PATH: process.env.PATH, ...env } }).then(
    (output) => output.trim(),
    () => 'refused',
  );
}

async function bySexton(fullUrl, env) {
  const { url, encryptions } = readSslSettings(fullUrl, env);
  const pool = openPool({ config: { connectionString: url }, encryptions, label: '' });
  try {
    const client = await pool.connect();
    return (await client.query(HOW).finally(() => client.release())).rows[0].how;
  } finally {
    await pool.end();
  }
}

async function outcomes(url, variables = {}) {
  const env = { HOME: folder('home'), ...variables };
  const [psql, sexton] = await Promise.all([byPsql(url, env), bySexton(url, env).catch(() => 'refused')]);
  return { psql, sexton };
}

test.each([
  ['disable', ['plain', 'refused']],
  ['allow', ['plain', 'refused', 'tls']],
  ['prefer', ['plain', 'refused', 'tls']],
  ['require', ['refused', 'tls']],
  ['verify-ca', ['refused', 'tls']],
  ['verify-full', ['refused', 'tls']],
])('sslmode=%s connects as psql does, with any authority and to any server', async (mode, possible) => {
  const seen = new Set();
  for (const authority of ['', `&sslrootcert=${ours.certFile}`, `&sslrootcert=${stranger.certFile}`]) {
    const checks = Object.entries(SERVERS).map(async ([server, url]) => {
      const { psql, sexton } = await outcomes(`${url}?sslmode=${mode}${authority}`);
      expect(sexton, `a server that ${server}${authority}`).toBe(psql);
      seen.add(psql);
    });
    await Promise.all(checks);
  }
  expect([...seen].sort()).toEqual(possible);
});

copyFileSync(stranger.certFile, join(folder('wary', '.postgresql'), 'root.crt'));

test.each([
  ['', {}, 'tls'],
  ['', { PGSSLMODE: 'disable' }, 'plain'],
  ['', { PGSSLMODE: 'require' }, 'tls'],
  ['', { PGSSLMODE: 'verify-full', PGSSLROOTCERT: ours.certFile }, 'tls'],
  ['?sslmode=require', { PGSSLMODE: 'disable' }, 'tls'],
  ['?sslmode=require', { PGSSLROOTCERT: stranger.certFile }, 'refused'],
  ['?sslmode=require', { HOME: folder('wary') }, 'refused'],
  ['?sslmode=require&sslmode=disable', {}, 'plain'],
  ['?ssl=true', { PGSSLMODE: 'disable' }, 'tls'],
  ['?sslmode=require&sslsni=1&ssl_min_protocol_version=TLSv1.3', {}, 'tls'],
  ['?ssl=1', {}, 'refused'],
  ['?sslmode=no-verify', {}, 'refused'],
  ['?sslmode=Require', {}, 'refused'],
  ['?ssl_mode=verify-full', {}, 'refused'],
])('the URL %j with the variables %j is read as psql reads it', async (parameters, env, how) => {
  expect(await outcomes(as('either') + parameters, env)).toEqual({ psql: how, sexton: how });
});

test('an authority that is named and missing is an error, where psql would verify nothing', () => {
  expect(() => readSslSettings(`${as('either')}?sslmode=require&sslrootcert=lost.crt`, {})).toThrow(
    'lost.crt',
  );
});

test('each new connection takes the authority as its file has it then', async () => {
  const file = join(folder('renewed'), 'ca.crt');
  copyFileSync(stranger.certFile, file);
  const { url, encryptions } = readSslSettings(`${as('either')}?sslmode=verify-full&sslrootcert=${file}`, {});
  const pool = openPool({ config: { connectionString: url }, encryptions, label: '' });
  await expect(pool.connect()).rejects.toThrow('self-signed certificate');
  copyFileSync(ours.certFile, file);
  (await pool.connect()).release();
  await pool.end();
});

test.each([
  [`${withoutTls.url}?sslmode=disable`, 'does not support SSL'],
  [`${as('secure', '127.0.0.1')}?sslmode=require`, 'does not match'],
  [`${as('secure', '127.0.0.1')}?sslmode=verify-ca`, 'has not set up'],
])('--store-ca makes it verify-full, unless the URL says verify-ca (%#)', async (url, message) => {
  const args = ['status', '--store', url, '--store-ca', ours.certFile];
  const { stderr } = await runSexton(folder('home'), args, { env: { PGSSLMODE: 'disable' } });
  expect(stderr).toContain(message);
});
