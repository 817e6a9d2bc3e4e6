import { readFile } from 'node:fs/promises';
import type { Agent, OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import { createSecureContext } from 'node:tls';
import type { KubeConfig } from '@kubernetes/client-node';
import { clip, messageOf } from '@sexton/core';
import type { KubeContext } from './kubeconfig.ts';

/** How soon a rotated file is noticed when the old credential still works. */
const REFRESH_MS = 60_000;
const PLUGIN_TIMEOUT_MS = 60_000;

export type Access = Pick<RequestOptions, 'auth' | 'servername'> & {
  headers: OutgoingHttpHeaders;
  agent: Agent;
};

/** What a request needs to be let in, from the client library, with connections kept alive. */
export class Credentials {
  readonly #context: KubeContext;
  #config: KubeConfig | undefined;
  #current: { readonly access: Promise<Access>; readonly atMs: number } | undefined;
  #pool: { readonly certificates: string; readonly agent: Agent } | undefined;

  constructor(context: KubeContext) {
    this.#context = context;
  }

  get(): Promise<Access> {
    if (!this.#current || performance.now() - this.#current.atMs > REFRESH_MS) {
      const access = this.#obtain();
      this.#current = { access, atMs: performance.now() };
      access.catch(() => this.reject(access));
    }
    return this.#current.access;
  }

  /** The server has refused these, so forget them, along with what the library has cached. */
  reject(access: Promise<Access>): void {
    if (this.#current?.access !== access) return;
    this.#current = undefined;
    this.#config = undefined;
  }

  close(): void {
    this.#pool?.agent.destroy();
  }

  async #obtain(): Promise<Access> {
    const { user } = this.#context;
    this.#config ??= await toKubeConfig(this.#context);
    const options: RequestOptions & { headers: OutgoingHttpHeaders } = { headers: {} };
    await withinPluginTimeout(this.#config.applyToHTTPSOptions(options)).catch((error: unknown) => {
      if (!user.exec) throw error;
      // A parser's error would quote the plugin's output, which is the credential.
      const isBadOutput = error instanceof SyntaxError || error instanceof TypeError;
      const cause = isBadOutput ? 'it did not print an ExecCredential' : clip(messageOf(error).trim(), 300);
      throw new Error(`the plugin ${user.exec.command} failed${cause && `: ${cause}`}`);
    });
    // The library knows neither a kubeconfig's tokenFile, nor impersonation beyond the user's name.
    const { headers, auth, servername } = options;
    if (user.tokenFile) headers.Authorization = `Bearer ${(await readFile(user.tokenFile, 'utf8')).trim()}`;
    if (user['as-uid']) headers['Impersonate-Uid'] = user['as-uid'];
    if (user['as-groups']?.length) headers['Impersonate-Group'] = user['as-groups'];

    const certificates = `${options.ca}\n${options.cert}`;
    if (this.#pool?.certificates !== certificates) {
      this.#pool = { certificates, agent: keepingAlive(options.agent as Agent) };
    }
    return { headers, auth, servername, agent: this.#pool.agent };
  }
}

async function toKubeConfig({ cluster, user }: KubeContext): Promise<KubeConfig> {
  // The package's root would bring a client for every API group. Even this, a command that needs no cluster is spared.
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
      clusters: [{ name: 'sexton', cluster: { ...cluster, ...plain } }],
      users: [{ name: 'sexton', user: { ...user, exec } }],
    }),
  );
  return config;
}

function execInfo(cluster: KubeContext['cluster'], exec: NonNullable<KubeContext['user']['exec']>): string {
  const spec = { interactive: false, cluster: exec.provideClusterInfo ? cluster : undefined };
  return JSON.stringify({ apiVersion: exec.apiVersion, kind: 'ExecCredential', spec });
}

/** The library makes the right agent for TLS and proxies, but has no option for keep-alive. */
function keepingAlive(agent: Agent): Agent {
  const { options } = agent as Agent & { options: object };
  // With no context of its own, each connection would read the certificates again.
  Object.assign(options, { keepAlive: true, secureContext: createSecureContext(options) });
  return Object.assign(agent, { keepAlive: true });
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
