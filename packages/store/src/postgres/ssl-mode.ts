import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import type { ConnectionOptions, SecureVersion } from 'node:tls';
import { lastGood } from '@sexton/host';
import { clip, messageOf, Problem } from '@sexton/model';

/** What each mode tries, in order. The `pg` library interprets most of them differently from psql. */
const SSL_MODES = {
  disable: ['plain'],
  allow: ['plain', 'tls'],
  prefer: ['tls', 'plain'],
  require: ['tls'],
  'verify-ca': ['tls'],
  'verify-full': ['tls'],
} as const;
type SslMode = keyof typeof SSL_MODES;

/** The parameters that name a file, and the file in ~/.postgresql that psql takes in the place of each. */
const FILES = {
  sslrootcert: 'root.crt',
  sslcrl: 'root.crl',
  sslcert: 'postgresql.crt',
  sslkey: 'postgresql.key',
} as const;
const SETTINGS = ['ssl', 'sslmode', 'sslnegotiation', 'sslpassword'];
const VERSIONS = ['ssl_min_protocol_version', 'ssl_max_protocol_version'];
const IGNORED = ['sslcompression', 'sslsni', 'uselibpqcompat'];
const PARAMETERS = new Set([...SETTINGS, ...VERSIONS, ...Object.keys(FILES), ...IGNORED]);

/** The settings for one new connection; false for no TLS. */
export type Encryption = () => ConnectionOptions | false;

export interface SslSettings {
  /** Without the parameters that were read here, which `pg` would otherwise act on too. */
  readonly url: string;
  readonly negotiation: 'postgres' | 'direct';
  /** To be tried in order. */
  readonly encryptions: readonly Encryption[];
}

/** Reads `sslmode` and its relatives as psql does: from the URL, or else from PGSSLMODE and the like. */
export function readSslSettings(fullUrl: string, env: NodeJS.ProcessEnv): SslSettings {
  const { url, given } = takeParameters(fullUrl);
  const setting = (name: string): string | undefined =>
    given.get(name) || env[`PG${name.replaceAll('_', '').toUpperCase()}`] || undefined;
  const trustsSystem = setting('sslrootcert') === 'system';
  const mode = toMode(setting('sslmode') ?? (trustsSystem ? 'verify-full' : 'prefer'));
  if (trustsSystem && mode !== 'verify-full')
    throw new Problem('input', `With sslrootcert=system, sslmode must be verify-full, and it is ${mode}.`);
  const negotiation = setting('sslnegotiation') === 'direct' ? 'direct' : 'postgres';
  if (negotiation === 'direct' && SSL_MODES[mode].some((way) => way === 'plain'))
    throw new Problem(
      'input',
      `With sslnegotiation=direct, sslmode must be require or stricter, and it is ${mode}.`,
    );

  const read = (name: keyof typeof FILES): Buffer | undefined => {
    const usual = join(env.HOME || homedir(), '.postgresql', FILES[name]);
    const path = setting(name) ?? (existsSync(usual) ? usual : undefined);
    try {
      return path === undefined ? undefined : readFileSync(path);
    } catch (error) {
      throw new Problem('input', `Cannot read PostgreSQL's ${name}: ${messageOf(error)}.`);
    }
  };
  const readTls = (): ConnectionOptions => {
    const ca = trustsSystem ? undefined : read('sslrootcert');
    if (!ca && mode === 'verify-ca')
      throw new Problem(
        'input',
        'sslmode=verify-ca needs an authority. Name its file with --store-ca or sslrootcert.',
      );
    return {
      ca,
      crl: ca && read('sslcrl'),
      cert: read('sslcert'),
      key: read('sslkey'),
      passphrase: given.get('sslpassword'),
      minVersion: setting('ssl_min_protocol_version') as SecureVersion | undefined,
      maxVersion: setting('ssl_max_protocol_version') as SecureVersion | undefined,
      // If there is a certificate authority, the server's certificate is checked against it in every mode.
      rejectUnauthorized: ca !== undefined || mode === 'verify-full',
      ...(mode !== 'verify-full' && { checkServerIdentity: () => undefined }),
    };
  };
  return {
    url,
    negotiation,
    encryptions: SSL_MODES[mode].map((way) => (way === 'tls' ? latestOf(readTls) : () => false)),
  };
}

function takeParameters(fullUrl: string): { url: string; given: Map<string, string> } {
  const [, address = '', query = ''] = /^([^?]*)\??(.*)$/s.exec(fullUrl) ?? [];
  const given = new Map<string, string>();
  const others = query.split('&').filter((pair) => {
    const [, name = '', value = ''] = (/^([^=]*)=?(.*)$/s.exec(pair) ?? []).map((text) =>
      percentDecode(text),
    );
    // psql takes this one spelling from JDBC.
    if (name === 'ssl') given.set('sslmode', value === 'true' ? 'require' : `ssl=${value}`);
    else if (PARAMETERS.has(name)) given.set(name, value);
    // A misspelt `sslmode=verify-full` must not pass for `prefer`.
    else if (/^(ssl|tls)/i.test(name))
      throw new Problem(
        'input',
        `The PostgreSQL URL has the parameter "${clip(name, 40)}", which Sexton does not know.`,
      );
    return !PARAMETERS.has(name);
  });
  return { url: `${address}?${others.join('&')}`, given };
}

function toMode(text: string): SslMode {
  if (Object.hasOwn(SSL_MODES, text)) return text as SslMode;
  throw new Problem(
    'input',
    `"${clip(text, 40)}" is no sslmode. Give one of ${Object.keys(SSL_MODES).join(', ')}.`,
  );
}

/** Each connection reads the files again, as they may have been renewed. While they cannot be read, the last good ones are used. */
function latestOf(readTls: () => ConnectionOptions): Encryption {
  const read = lastGood(readTls);
  return () => ({ ...read() });
}
