import { execFile } from 'node:child_process';
import { accessSync, constants, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { clip, messageOf, Problem } from '@sexton/model';

const KUBERNETES = ['kubernetes-server=1.34', 'etcd'] as const;

/** Programs that belong together, and the conda-forge packages that provide them. */
const TOOLKITS = {
  'control-plane': { programs: ['kube-apiserver', 'etcd'], packages: KUBERNETES },
  controllers: { programs: ['kube-controller-manager'], packages: KUBERNETES },
  scheduler: { programs: ['kube-scheduler'], packages: KUBERNETES },
  etcdctl: { programs: ['etcdctl'], packages: KUBERNETES },
  kubectl: { programs: ['kubectl'], packages: ['kubernetes-client=1.34'] },
  helm: { programs: ['helm'], packages: ['kubernetes-helm'] },
  k9s: { programs: ['k9s', 'tmux'], packages: ['k9s', 'tmux'] },
  actionlint: { programs: ['actionlint'], packages: ['actionlint'] },
  nginx: { programs: ['nginx'], packages: ['nginx'] },
  postgres: { programs: ['postgres', 'initdb'], packages: ['postgresql'] },
  'postgres-client': {
    programs: ['pg_dump', 'pg_restore', 'pg_basebackup', 'psql'],
    packages: ['postgresql'],
  },
  valkey: { programs: ['valkey-server'], packages: ['valkey-server'] },
} as const;

type Toolkit = keyof typeof TOOLKITS;
export type Programs<Kit extends Toolkit> = Record<(typeof TOOLKITS)[Kit]['programs'][number], string>;

const INSTALLERS = ['micromamba', 'mamba', 'conda'];
const INSTALL_TIMEOUT_MS = 600_000;

/** Takes programs from KUBEBUILDER_ASSETS or PATH, or else installs them from conda-forge into a cache. */
export async function findPrograms<Kit extends Toolkit>(
  toolkit: Kit,
  env: NodeJS.ProcessEnv,
  onInstall: (notice: string) => void = () => {},
): Promise<Programs<Kit>> {
  const { programs, packages } = TOOLKITS[toolkit];
  const path = (env.PATH ?? '').split(delimiter);
  const prefix = join(cacheDir(env), packages.join('+').replaceAll('=', '-'));
  const installed = join(prefix, '.installed');
  const locate = (dirs: readonly string[]): Programs<Kit> | undefined => {
    const found = programs.map((name) => [name, executableIn(dirs, name)]);
    return found.every(([, file]) => file) ? Object.fromEntries(found) : undefined;
  };
  const present =
    locate([env.KUBEBUILDER_ASSETS ?? '', ...path]) ??
    (existsSync(installed) && locate([join(prefix, 'bin')]));
  if (present) return present;

  const missing = (cause: string): Problem =>
    new Problem(
      'unavailable',
      `Cannot find ${programs.join(' and ')}: ${cause}. Put ${programs.length > 1 ? 'them' : 'it'} on PATH or in the folder that ` +
        'KUBEBUILDER_ASSETS names, or install micromamba, mamba or conda, with which Sexton fetches what it needs from conda-forge.',
    );
  const installer = INSTALLERS.map((name) => executableIn(path, name)).find(Boolean);
  if (!installer) throw missing('there is no installer either');
  onInstall(`Installing ${packages.join(' and ')} from conda-forge into ${prefix}`);
  try {
    rmSync(prefix, { recursive: true, force: true });
    mkdirSync(cacheDir(env), { recursive: true });
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    const args = ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, ...packages];
    await promisify(execFile)(installer, args, { env, timeout: INSTALL_TIMEOUT_MS });
    writeFileSync(installed, '');
  } catch (error) {
    throw missing(`the installation failed (${clip(messageOf(error).trim().split('\n').at(-1) ?? '', 200)})`);
  }
  return locate([join(prefix, 'bin')]) ?? Promise.reject(missing('the installed packages lack them'));
}

export function cacheDir(env: NodeJS.ProcessEnv): string {
  if (env.SEXTON_CACHE_DIR) return env.SEXTON_CACHE_DIR;
  // As root, PostgreSQL is started as nobody, who cannot enter root's home.
  if (process.getuid?.() === 0) return '/var/cache/sexton';
  return join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'sexton');
}

export function executableIn(dirs: readonly string[], name: string): string | undefined {
  return dirs
    .filter(Boolean)
    .map((dir) => join(dir, name))
    .find((file) => {
      try {
        accessSync(file, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}
