import { spawnSync } from 'node:child_process';
import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type AdminClient, adminClient } from './admin-client.ts';
import type { Programs } from './programs.ts';
import { freePort, type Server, startServer } from './server-process.ts';

export interface ControlPlaneOptions {
  readonly programs: Programs<'control-plane'>;
  readonly apiServerArgs?: readonly string[];
  /** With it, the API server keeps an audit log. */
  readonly auditPolicyFile?: string;
}

export interface ControlPlane {
  /** Holds the kubeconfig, the certificates, etcd's data and the logs. It goes when the plane stops. */
  readonly dir: string;
  /** Of Kubernetes: 34 for 1.34. */
  readonly minorVersion: number;
  readonly url: string;
  readonly caFile: string;
  readonly token: string;
  readonly kubeconfig: string;
  readonly auditLog: string;
  readonly request: AdminClient;
  readonly apiServer: Server;
  readonly etcd: Server & { readonly url: string; readonly peerUrl: string; readonly dataDir: string };
  stop(): Promise<void>;
}

/** A real etcd and kube-apiserver on free loopback ports. There are no nodes, and no controllers. */
export async function startControlPlane({
  programs,
  apiServerArgs = [],
  auditPolicyFile,
}: ControlPlaneOptions): Promise<ControlPlane> {
  const dir = mkdtempSync(join(tmpdir(), 'sexton-cluster-'));
  const started: Server[] = [];
  const stop = async (): Promise<void> => {
    for (const server of started.splice(0).reverse()) await server.stop();
    rmSync(dir, { recursive: true, force: true });
  };
  try {
    const minorVersion = minorVersionOf(programs['kube-apiserver']);
    const etcd = await startEtcd(programs.etcd, dir);
    started.push(etcd);
    const port = await freePort();
    const url = `https://127.0.0.1:${port}`;
    const caFile = join(dir, 'apiserver.crt');
    const token = randomBytes(24).toString('hex');
    const request = adminClient(url, caFile, token);
    const answers = async (path: string): Promise<boolean> => (await request('GET', path)).status === 200;
    const auditLog = join(dir, 'audit.log');
    const auditing = auditPolicyFile
      ? [`--audit-policy-file=${auditPolicyFile}`, `--audit-log-path=${auditLog}`]
      : [];
    const apiServer = await startServer({
      program: programs['kube-apiserver'],
      args: [
        ...apiServerFlags(dir, port, etcd.url, token),
        ...flagsFor(minorVersion),
        ...auditing,
        ...apiServerArgs,
      ],
      logFile: join(dir, 'apiserver.log'),
      isReady: async () => (await answers('/readyz')) && answers('/api/v1/namespaces/default'),
    });
    started.push(apiServer);
    const kubeconfig = join(dir, 'kubeconfig');
    const cluster = { server: url, 'certificate-authority': caFile };
    writeFileSync(kubeconfig, kubeconfigFor(cluster, { token }), { mode: 0o600 });
    return { dir, minorVersion, url, caFile, token, kubeconfig, auditLog, request, apiServer, etcd, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Kubernetes' own garbage collector and namespace controller, and whichever others the arguments add. */
export function startControllerManager(
  programs: Programs<'controllers'>,
  plane: ControlPlane,
  args: readonly string[] = [],
): Promise<Server> {
  return startServer({
    program: programs['kube-controller-manager'],
    args: [
      `--kubeconfig=${plane.kubeconfig}`,
      '--controllers=garbagecollector,namespace',
      '--leader-elect=false',
      '--secure-port=0',
      ...(plane.minorVersion < 22 ? ['--port=0'] : []),
      ...args,
    ],
    logFile: join(plane.dir, 'controllers.log'),
    isReady: async () => true,
  });
}

export function kubeconfigFor(cluster: object, user: object): string {
  const name = 'sandbox';
  const entries = {
    clusters: [{ name, cluster }],
    users: [{ name, user }],
    contexts: [{ name, context: { cluster: name, user: name } }],
  };
  return JSON.stringify({ apiVersion: 'v1', kind: 'Config', 'current-context': name, ...entries }, null, 2);
}

async function startEtcd(program: string, dir: string): Promise<ControlPlane['etcd']> {
  const [url, peerUrl] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
  const dataDir = join(dir, 'etcd');
  const server = await startServer({
    program,
    args: [
      `--data-dir=${dataDir}`,
      `--listen-client-urls=${url}`,
      `--advertise-client-urls=${url}`,
      `--listen-peer-urls=${peerUrl}`,
      `--initial-advertise-peer-urls=${peerUrl}`,
      `--initial-cluster=default=${peerUrl}`,
    ],
    logFile: join(dir, 'etcd.log'),
    // etcd 3.4 starts on ARM only when told that this is meant.
    spawnOptions: { env: process.arch === 'arm64' ? { ETCD_UNSUPPORTED_ARCH: 'arm64' } : {} },
    isReady: async () => (await fetch(`${url}/health`)).ok,
  });
  return { ...server, url, peerUrl, dataDir };
}

function apiServerFlags(dir: string, port: number, etcdUrl: string, token: string): string[] {
  const [tokenFile, keyFile] = [join(dir, 'tokens.csv'), join(dir, 'service-accounts.key')];
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  writeFileSync(tokenFile, `${token},admin,admin,system:masters\n`, { mode: 0o600 });
  writeFileSync(keyFile, privateKey.export({ type: 'pkcs1', format: 'pem' }), { mode: 0o600 });
  return [
    `--etcd-servers=${etcdUrl}`,
    `--cert-dir=${dir}`,
    `--secure-port=${port}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    '--endpoint-reconciler-type=none',
    `--token-auth-file=${tokenFile}`,
    '--authorization-mode=RBAC',
    `--service-account-key-file=${keyFile}`,
    `--service-account-signing-key-file=${keyFile}`,
    '--service-account-issuer=https://sandbox.invalid',
    '--service-cluster-ip-range=10.96.0.0/16',
    '--disable-admission-plugins=ServiceAccount',
  ];
}

function flagsFor(minorVersion: number): string[] {
  // These would also listen on a port that takes no credentials.
  if (minorVersion < 20) return ['--insecure-port=0'];
  // Streaming lists need a newer etcd than conda-forge has.
  return minorVersion < 27 ? [] : ['--feature-gates=WatchList=false'];
}

/** A build that does not say is taken for a recent one. */
function minorVersionOf(program: string): number {
  const [, minor] =
    /v1\.(\d+)/.exec(spawnSync(program, ['--version'], { encoding: 'utf8' }).stdout ?? '') ?? [];
  return minor ? Number(minor) : Number.POSITIVE_INFINITY;
}
