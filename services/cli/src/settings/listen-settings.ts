import { createSecureContext } from 'node:tls';
import { type ApiOptions, isLoopback, isOwnPath } from '@sexton/api';
import { messageOf, Problem } from '@sexton/model';
import type { RunFlags } from '../flags.ts';
import { readFlagFile } from '../input/read-flag-file.ts';

const MIN_TOKEN_LENGTH = 16;

export type ListenSettings = Pick<ApiOptions, 'host' | 'port' | 'basePath' | 'tls' | 'auditToken'> & {
  readonly takesTokens: boolean;
};

/** Null if the process serves nothing. Processes that share a host would otherwise fight over the default port. */
export function readListenSettings(flags: RunFlags, hasApiRole: boolean): ListenSettings | null {
  const listen = flags.listen ?? (hasApiRole ? '127.0.0.1:7171' : null);
  if (listen === null && flags.auditTokenFile !== undefined)
    throw new Problem('input', '--audit-token-file needs --listen, or the api role.');
  if (listen === null) return null;
  const address = readAddress(listen);
  if (flags.auth === 'none' && !isLoopback(address.host))
    throw new Problem('input', `--auth none is only for loopback, and --listen is ${listen}.`);
  const basePath = readBasePath(flags);
  // A base path is for a proxy, which serves more than this machine.
  const isLocal = isLoopback(address.host) && basePath === undefined;
  const takesTokens = hasApiRole && (flags.auth ? flags.auth === 'kubernetes' : !isLocal);
  return {
    ...address,
    takesTokens,
    basePath,
    tls: readTls(flags),
    auditToken: readToken(flags),
  };
}

export function readAddress(text: string): { host: string; port: number } {
  const [, bracketed, plain, port = ''] = /^(?:\[([^\]]+)\]:|([^:]*):)?(\d{1,5})$/.exec(text) ?? [];
  if (port === '' || Number(port) > 65_535)
    throw new Problem('input', `--listen takes HOST:PORT, such as 127.0.0.1:7171, not "${text}".`);
  return { host: bracketed ?? (plain === '' ? '0.0.0.0' : (plain ?? '127.0.0.1')), port: Number(port) };
}

function readBasePath({ basePath }: RunFlags): string | undefined {
  const path = basePath?.replace(/^\/?/, '/').replace(/\/$/, '');
  if (!path) return undefined;
  if (!/^(\/\w[\w.~-]*)+$/.test(path))
    throw new Problem('input', `--base-path takes a path such as /sexton, not "${basePath}".`);
  if (isOwnPath(path))
    throw new Problem('input', `--base-path cannot be ${path}, as Sexton serves something else there.`);
  return path;
}

function readTls({ tlsCert, tlsKey }: RunFlags): ApiOptions['tls'] {
  if (tlsCert === undefined && tlsKey === undefined) return undefined;
  if (tlsCert === undefined || tlsKey === undefined)
    throw new Problem('input', 'Give both --tls-cert and --tls-key.');
  let checked = { cert: '', key: '' };
  const read = (): typeof checked => {
    const tls = { cert: readFlagFile('--tls-cert', tlsCert), key: readFlagFile('--tls-key', tlsKey) };
    if (!tls.cert || tls.cert !== checked.cert || tls.key !== checked.key) checkPair(tls);
    checked = tls;
    return tls;
  };
  read();
  return read;
}

function checkPair(tls: { cert: string; key: string }): void {
  try {
    // A file that is being rewritten is empty for a moment, and Node.js would take that for no certificate.
    if (!tls.cert || !tls.key) throw new Error('one of them is empty');
    createSecureContext(tls);
  } catch (error) {
    throw new Problem(
      'input',
      `--tls-cert and --tls-key are not a certificate and its key in PEM: ${messageOf(error)}.`,
    );
  }
}

/** The file is read for each batch, so that a mounted Secret can be rotated. */
function readToken({ auditTokenFile: file }: RunFlags): ApiOptions['auditToken'] {
  if (file === undefined) return undefined;
  const read = (): string => {
    const token = readFlagFile('--audit-token-file', file).trim();
    if (token.length >= MIN_TOKEN_LENGTH) return token;
    throw new Problem(
      'input',
      `--audit-token-file must hold a token of ${MIN_TOKEN_LENGTH} characters or more.`,
    );
  };
  read();
  return read;
}
