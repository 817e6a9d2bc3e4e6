import { BlockList, isIP } from 'node:net';
import { Problem } from '@sexton/model';

type Environment = Readonly<Record<string, string | undefined>>;

const SCHEMES = ['http:', 'https:', 'socks5:', 'socks5h:'];

/** The proxy through which to reach a server, chosen as kubectl chooses it. A kubeconfig's `proxy-url` always wins. */
export function chooseProxy(server: URL, proxyUrl: string | null | undefined, env: Environment): URL | null {
  if (proxyUrl) return readProxy("The kubeconfig's proxy-url", proxyUrl);
  const variable = server.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const read = (name: string): string => (env[name] || env[name.toLowerCase()] || '').trim();
  const exempt = ['localhost', '127.0.0.0/8', '::1', ...read('NO_PROXY').split(',')];
  if (!read(variable) || exempt.some((entry) => covers(entry.trim().toLowerCase(), server))) return null;
  return readProxy(variable, read(variable));
}

/** The error does not quote the URL, which can hold a password. */
function readProxy(source: string, text: string): URL {
  const address = text.includes('://') ? text : `http://${text}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.hostname && SCHEMES.includes(url.protocol)) return url;
  throw new Problem(
    'input',
    `${source} is not an http, https or socks5 URL, such as http://proxy.example.com:3128.`,
  );
}

/** An entry is `*`, a CIDR range, or an address or a domain with an optional port. */
function covers(entry: string, server: URL): boolean {
  const host = hostOf(server);
  const [, network, bits] = /^(.+)\/(\d{1,3})$/.exec(entry) ?? [];
  if (network) return isInRange(host, network, Number(bits));
  const [, name = entry, port] = /^\[(.+)\](?::(\d+))?$/.exec(entry) ?? /^([^:]+):(\d+)$/.exec(entry) ?? [];
  if (port && Number(port) !== portOf(server)) return false;
  if (isIP(name)) return isInRange(host, name, isIP(name) === 4 ? 32 : 128);
  if (name === '' || isIP(host)) return name === '*';
  // With a leading dot it covers only the names below it.
  return name === '*' || host === name || host.endsWith(name.replace(/^(\*?\.)?/, '.'));
}

function isInRange(host: string, network: string, bits: number): boolean {
  const version = isIP(network);
  if (version === 0 || version !== isIP(host) || bits > (version === 4 ? 32 : 128)) return false;
  const [range, family] = [new BlockList(), version === 4 ? 'ipv4' : 'ipv6'] as const;
  range.addSubnet(network, bits, family);
  return range.check(host, family);
}

/** Without the brackets of an IPv6 address. */
export function hostOf({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$/g, '');
}

export function portOf({ port, protocol }: URL): number {
  return Number(port || ({ 'http:': 80, 'https:': 443 }[protocol] ?? 1080));
}
