import { existsSync, readFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { delimiter, dirname, join, resolve } from 'node:path';
import { decodeText, didYouMean, formatFieldPath, messageOf, Problem } from '@sexton/model';
import { parseAllDocuments } from 'yaml';
import { z } from 'zod';
import { chooseProxy } from './choose-proxy.ts';

const SERVICE_ACCOUNT_DIR = '/var/run/secrets/kubernetes.io/serviceaccount';

const text = z.string().nullish();
const name = z.union([z.string(), z.number().transform(String)]);
const cluster = z.looseObject({
  server: text,
  'certificate-authority': text,
  'certificate-authority-data': text,
  'proxy-url': text,
});
const user = z.looseObject({
  token: text,
  tokenFile: text,
  'client-certificate': text,
  'client-key': text,
  'client-certificate-data': text,
  'client-key-data': text,
  as: text,
  'as-uid': text,
  'as-groups': z.array(z.string()).nullish(),
  exec: z
    .looseObject({
      command: z.string(),
      apiVersion: text,
      env: z.array(z.object({ name: z.string(), value: z.coerce.string() })).nullish(),
      provideClusterInfo: z.boolean().nullish(),
    })
    .nullish(),
});
const context = z.looseObject({ cluster: name, user: name.nullish(), namespace: name.nullish() });
const kubeconfig = z.looseObject({
  'current-context': name.nullish(),
  contexts: z.array(z.object({ name, context })).nullish(),
  clusters: z.array(z.object({ name, cluster })).nullish(),
  users: z.array(z.object({ name, user: user.nullish() })).nullish(),
});

/** One context of a kubeconfig, with every path in it absolute. */
export interface KubeContext {
  readonly name: string;
  /** The default for objects that have no namespace. */
  readonly namespace: string;
  readonly cluster: z.infer<typeof cluster> & { readonly server: string };
  readonly user: z.infer<typeof user>;
  readonly proxy: URL | null;
  /** The same context, with the certificates that are in its kubeconfig now. */
  renewed(): KubeContext;
}

type Found = Omit<KubeContext, 'proxy' | 'renewed'>;

/** No kubeconfig was named, and there is none in the default locations. */
export class NoKubeconfig extends Problem {}

export interface KubeconfigSource {
  readonly kubeconfig?: string | undefined;
  readonly context?: string | undefined;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly homeDir: string;
}

/**
 * Finds a context as kubectl does: the named file, else those in KUBECONFIG (the first to define
 * a name wins), else ~/.kube/config, else the pod's service account. Unlike the client library it
 * never falls back to localhost, and its errors never quote the file, which holds credentials.
 */
export function loadKubeContext(source: KubeconfigSource): KubeContext {
  const first = findContext(source);
  const proxy = chooseProxy(new URL(first.cluster.server), first.cluster['proxy-url'], source.env);
  let latest = first;
  const renewed = (): KubeContext => {
    latest = withCertificatesNow(latest, source);
    return { ...latest, proxy, renewed };
  };
  return { ...first, proxy, renewed };
}

/** Rereads only the certificates, and only if the server is the same. A half-written file changes nothing. */
function withCertificatesNow(known: Found, source: KubeconfigSource): Found {
  let now: Found;
  try {
    now = findContext({ ...source, context: known.name });
  } catch (error) {
    if (error instanceof Problem) return known;
    throw error;
  }
  if (now.cluster.server !== known.cluster.server) return known;
  const renew = <Entry extends Record<string, unknown>>(
    old: Entry,
    fresh: Entry,
    ...fields: string[]
  ): Entry =>
    fields.every((field) => old[field] && fresh[field])
      ? { ...old, ...Object.fromEntries(fields.map((field) => [field, fresh[field]])) }
      : old;
  return {
    ...known,
    cluster: renew(known.cluster, now.cluster, 'certificate-authority-data'),
    user: renew(known.user, now.user, 'client-certificate-data', 'client-key-data'),
  };
}

function findContext({ kubeconfig: named, context: wanted, env, homeDir }: KubeconfigSource): Found {
  const candidates = env.KUBECONFIG
    ? env.KUBECONFIG.split(delimiter).filter(Boolean)
    : [join(homeDir, '.kube', 'config')];
  const paths = named ? [named] : candidates.filter((path) => existsSync(path));
  if (paths.length === 0) {
    if (env.KUBERNETES_SERVICE_HOST && !env.KUBECONFIG && !wanted) return inClusterContext(env);
    throw new NoKubeconfig(
      'input',
      `There is no kubeconfig at ${candidates.join(' or ')}. Name one with --kubeconfig.`,
    );
  }
  const files = paths.map(readKubeconfig);
  const where = paths.join(', ');
  const contexts = files.flatMap((file) => file.contexts ?? []);
  const clusters = files.flatMap((file) => file.clusters ?? []);
  const users = files.flatMap((file) => file.users ?? []);
  const contextName = wanted ?? files.find((file) => file['current-context'])?.['current-context'];
  if (!contextName) throw new Problem('input', `${where} has no current-context. Choose one with --context.`);

  const find = <Entry extends { name: string }>(what: string, entries: Entry[], entryName: string): Entry => {
    const found = entries.find((entry) => entry.name === entryName);
    if (found) return found;
    const names = entries.map((entry) => entry.name);
    throw new Problem(
      'input',
      `${where} has no ${what} named "${entryName}".${didYouMean(entryName, names)}`,
    );
  };
  const { context } = find('context', contexts, contextName);
  const { cluster } = find('cluster', clusters, context.cluster);
  const user = context.user ? find('user', users, context.user).user : {};
  const address = cluster.server?.trim() ?? '';
  const server = address.includes('://') ? address : `https://${address}`;
  if (!URL.canParse(server) || !/^https?:/i.test(server)) {
    throw new Problem(
      'input',
      `In ${where}, the server of the cluster "${context.cluster}" is not an HTTP(S) URL.`,
    );
  }
  return {
    name: contextName,
    namespace: context.namespace || 'default',
    cluster: { ...cluster, server },
    user: user ?? {},
  };
}

function readKubeconfig(path: string): z.infer<typeof kubeconfig> {
  const parsed = kubeconfig.safeParse(readYaml(path) ?? {});
  if (!parsed.success) {
    const field = formatFieldPath(
      parsed.error.issues[0]?.path.filter((step) => typeof step !== 'symbol') ?? [],
    );
    throw new Problem(
      'input',
      `${path} is not a kubeconfig${field && `: ${field} is missing or of the wrong type`}.`,
    );
  }
  const absolute = <Path extends string | null | undefined>(file: Path): Path | string =>
    file ? resolve(dirname(path), file) : file;
  for (const { cluster } of parsed.data.clusters ?? []) {
    cluster['certificate-authority'] = absolute(cluster['certificate-authority']);
  }
  for (const { user } of parsed.data.users ?? []) {
    if (!user) continue;
    for (const field of ['tokenFile', 'client-certificate', 'client-key'] as const)
      user[field] = absolute(user[field]);
    if (user.exec?.command.includes('/')) user.exec.command = absolute(user.exec.command);
  }
  return parsed.data;
}

function readYaml(path: string): unknown {
  try {
    const source = decodeText(readFileSync(path)).replace(/\r\n?/g, '\n');
    for (const document of parseAllDocuments(source, { merge: true, uniqueKeys: false, logLevel: 'error' })) {
      const [error] = document.errors;
      if (error) throw new Error(`it is not valid YAML at line ${error.linePos?.[0].line ?? 1}`);
      const content: unknown = document.toJS();
      if (content !== null) return content;
    }
    return null;
  } catch (error) {
    throw new Problem('input', `Cannot read the kubeconfig ${path}: ${messageOf(error)}.`);
  }
}

function inClusterContext(env: KubeconfigSource['env']): Found {
  const { KUBERNETES_SERVICE_HOST: host = '', KUBERNETES_SERVICE_PORT: port = '443' } = env;
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  return {
    name: 'in-cluster',
    namespace: podNamespace(env) ?? 'default',
    cluster: { server, 'certificate-authority': join(SERVICE_ACCOUNT_DIR, 'ca.crt') },
    user: { tokenFile: join(SERVICE_ACCOUNT_DIR, 'token') },
  };
}

/** The namespace of the pod that this process is in; null if it is in none. */
export function podNamespace(env: KubeconfigSource['env']): string | null {
  const file = join(SERVICE_ACCOUNT_DIR, 'namespace');
  return env.KUBERNETES_SERVICE_HOST && existsSync(file) ? readFileSync(file, 'utf8').trim() : null;
}
