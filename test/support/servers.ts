import { randomBytes } from 'node:crypto';
import { findPrograms, startControllerManager, startControlPlane } from '@sexton/sandbox';
import pg from 'pg';
import { startPostgres, startValkey } from './datastore-servers.ts';

export async function query(url, text, values = []) {
  const client = new pg.Client(url);
  await client.on('error', () => {}).connect();
  return client
    .query(text, values)
    .then(({ rows }) => rows)
    .finally(() => client.end());
}

/** An empty one, or a copy of the one at a URL. */
export async function createDatabase(postgres, original?: string): Promise<string> {
  const name = `test_${randomBytes(6).toString('hex')}`;
  await query(postgres.url, `create database ${name} template ${original?.split('/').at(-1) ?? 'template1'}`);
  return postgres.url.replace(/\/postgres$/, `/${name}`);
}

export const newPostgres = async (tls?) => startPostgres(await findPrograms('postgres', process.env), tls);
export const newValkey = async (tls?) => startValkey(await findPrograms('valkey', process.env), tls);
export const newPlane = async (apiServerArgs = []) =>
  startControlPlane({ programs: await findPrograms('control-plane', process.env), apiServerArgs });

export const startControllers = async (plane, args = []) =>
  startControllerManager(await findPrograms('controllers', process.env), plane, args);

export async function startServers(apiServerArgs = []) {
  const [plane, postgres, valkey] = [await newPlane(apiServerArgs), await newPostgres(), await newValkey()];
  return {
    plane,
    postgres,
    valkey,
    stop: () => Promise.all([plane.stop(), postgres.destroy(), valkey.destroy()]),
  };
}
