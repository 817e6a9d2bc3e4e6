import { readFile } from 'node:fs/promises';
import type { Agent, OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import { createSecureContext } from 'node:tls';
import type { KubeConfig } from '@kubernetes/client-node';
import { clip, messageOf } from '@sexton/model';
import { agentFor } from './agent.ts';
import type { KubeContext } from './kubeconfig.ts';

/** How soon a rotated file is noticed when the old credential still works. */
const REFRESH_MS = 60_000;
/** How soon the files are read again after a handshake has failed. */
const RETRY_MS = 1000;
const PLUGIN_TIMEOUT_MS = 60_000;

export type RequestAuth = Pick<RequestOptions, 'auth' | 'servername'> & {
  headers: OutgoingHttpHeaders;
  agent: Agent;
};

/** Gets a request's credentials from the client library, caches them, and keeps connections alive. */
export class Credentials {
  #context: KubeContext;
  #config: KubeConfig | undefined;
  #current: { readonly access: Promise<RequestAuth>; readonly atMs: number } | undefined;
  #pool: { readonly certificates: string; readonly agent: Agent } | undefined;

  constructor(context: KubeContext) {
    this.#context = context;
  }

  get(): Promise<RequestAuth> {
    if (!this.#current || performance.now() - this.#current.atMs > REFRESH_MS) {
      const access = this.#obtain();
      this.#current = { access, atMs: performance.now() };
      access.catch(() => this.invalidate(access));
    }
    return this.#current.access;
  }

  /** The server has refused these, so forget them, along with what the library has cached. */
  invalidate(access: Promise<RequestAuth>): void {
    if (this.#current?.access !== access) return;
    this.#current = undefined;
    this.#config = undefined;
  }

  /** A handshake has failed, so the certificates may have been renewed. */
  expireSoon(): void {
    if (this.#current && performance.now() - this.#current.atMs > RETRY_MS) this.#current = undefined;
  }

  close(): void {
    this.#pool?.agent.destroy();
  }

  async #obtain(): Promise<RequestAuth> {
    const [before, context] = [this.#context, this.#context.renewed()];
    if (JSON.stringify(before) !== JSON.stringify(context)) this.#config = undefined;
    this.#context = context;
    const { user } = context;
    this.#config ??= await toKubeConfig(this.#context);
    const options: RequestOptions & { headers: OutgoingHttpHeaders } = { headers: {} };
    await withinPluginTimeout(this.#config.applyToHTTPSOptions(options)).catch((error: unknown) => {
      if (!user.exec) throw error;
      // A parser's error would quote the plugin's output, which is the credential.
      const isBadOutput = error instanceof SyntaxError || error instanceof TypeError;
      const cause = isBadOutput ? 'it did not print an ExecCredential' : clip(messageOf(error).trim(), 300);
      throw new Error(`the plugin ${user.exec.command} failed${cause && `: ${cause}`}`);
    });
    // The library does not support a kubeconfig's tokenFile, or impersonation of a uid or of groups.
    const { headers, auth, servername } = options;
    if (user.tokenFile) headers.Authorization = `Bearer ${(await readFile(user.tokenFile, 'utf8')).trim()}`;
    if (user['as-uid']) headers['Impersonate-Uid'] = user['as-uid'];
    if (user['as-groups']?.length) headers['Impersonate-Group'] = user['as-groups'];

    return { headers, auth, servername, agent: this.#agentWith(options) };
  }

  #agentWith({ ca, cert, key, rejectUnauthorized }: RequestOptions): Agent {
    const certificates = `${ca}\n${cert}`;
    if (this.#pool?.certificates === certificates) return this.#pool.agent;
    const { cluster, proxy } = this.#context;
    try {
      // With no context of its own, each connection would read the certificates again.
      const secureContext = createSecureContext({ ca, cert, key });
      const options = {
        ca,
        secureContext,
        keepAlive: true,
        ...(rejectUnauthorized === false && { rejectUnauthorized }),
      };
      this.#pool = { certificates, agent: agentFor(new URL(cluster.server), proxy, options) };
    } catch (error) {
      // In the middle of a renewal, the certificate can be new and its key old.
      if (!this.#pool) throw error;
    }
    return this.#pool.agent;
  }
}

async function toKubeConfig({ cluster, user }: KubeContext): Promise<KubeConfig> {
  // The package's root would load a client for every API group. The import is lazy, as some commands need no cluster.
  const { KubeConfig } = await import('@kubernetes/client-node/dist/config.js');
  const exec = user.exec && {
    ...user.exec,
    env: [...(user.exec.env ?? []), { name: 'KUBERNETES_EXEC_INFO', value: execInfo(cluster, user.exec) }],
  };
  // The library takes plain HTTP, as `kubectl proxy` serves it, only under this flag.
  const plain = /^http:/i.test(cluster.server) ? { 'insecure-skip-tls-verify': true } : {};
  const config = new KubeConfig();
  config.loadFromString(
    JSON.stringify({
      'current-context': 'sexton',
      contexts: [{ name: 'sexton', context: { cluster: 'sexton', user: 'sexton' } }],
      clusters: [{ name: 'sexton', cluster: { ...cluster, ...plain, 'proxy-url': undefined } }],
      users: [{ name: 'sexton', user: { ...user, exec } }],
    }),
  );
  return config;
}

function execInfo(cluster: KubeContext['cluster'], exec: NonNullable<KubeContext['user']['exec']>): string {
  const spec = { interactive: false, cluster: exec.provideClusterInfo ? cluster : undefined };
  return JSON.stringify({ apiVersion: exec.apiVersion, kind: 'ExecCredential', spec });
}

function withinPluginTimeout(obtaining: Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new Error('it gave no answer for a minute')),
      PLUGIN_TIMEOUT_MS,
    ).unref();
    obtaining.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
