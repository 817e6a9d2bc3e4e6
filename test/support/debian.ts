import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chmod, mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';

const run = (program, args) => promisify(execFile)(program, args, { timeout: 600_000 });

/**
 * Unpacks Debian packages into a folder, with whatever they depend on that the system lacks.
 * It needs no root, and changes nothing outside the folder. Gives a script that runs `program` from there.
 */
export async function unpackFromDebian(folder, { packages, program }, onInstall = (_notice) => {}) {
  const launcher = join(folder, basename(program));
  if (existsSync(launcher)) return launcher;

  onInstall(`Unpacking Debian's ${basename(program)} into ${folder}`);
  await mkdir(dirname(folder), { recursive: true });
  const scratch = await mkdtemp(`${folder}.partial-`);
  try {
    const unpacked = join(scratch, 'unpacked');
    await mkdir(unpacked);
    for (const archive of await download(packages, scratch))
      await run('dpkg-deb', ['--extract', archive, unpacked]);
    if (!existsSync(join(unpacked, program))) throw new Error(`The packages hold no ${program}.`);
    await writeFile(join(unpacked, 'fonts.conf'), FONTS);
    await writeFile(join(unpacked, basename(program)), launcherOf(program), { mode: 0o755 });
    // As root, servers are started as nobody.
    await chmod(unpacked, 0o755);
    // The folder appears whole or not at all. If another run was first, its folder is as good.
    await rename(unpacked, folder).catch((error) => existsSync(launcher) || Promise.reject(error));
    return launcher;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Uses the system's sources and keys, with lists and a cache of its own, and without the system's hooks. */
async function download(packages, scratch) {
  const archives = join(scratch, 'archives');
  await mkdir(join(archives, 'partial'), { recursive: true });
  await mkdir(join(scratch, 'lists', 'partial'), { recursive: true });
  const settings = join(scratch, 'apt.conf');
  await writeFile(
    settings,
    `Dir::State::Lists "${join(scratch, 'lists')}";
     Dir::Cache "${scratch}";
     Debug::NoLocking "true";
     #clear APT::Update;
     #clear DPkg;\n`,
  );
  const apt = (...args) => run('apt-get', ['--config-file', settings, '-qq', ...args]);
  // One source that is out of reach fails the update, though the others may well have the packages.
  const trouble = await apt('update').catch((error) => error);
  await apt('install', '--download-only', '--reinstall', '--no-install-recommends', ...packages).catch(
    (error) => Promise.reject(new Error(`${trouble.stderr ?? ''}${error.stderr || error.message}`.trim())),
  );
  return (await readdir(archives))
    .filter((name) => name.endsWith('.deb'))
    .map((name) => join(archives, name));
}

const FONTS = `<fontconfig>
  <dir prefix="relative">usr/share/fonts</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
  <alias><family>monospace</family><prefer><family>Liberation Mono</family></prefer></alias>
  <match><edit name="family" mode="append"><string>Liberation Sans</string></edit></match>
</fontconfig>
`;

const launcherOf = (program) => `#!/bin/sh
here=$(dirname "$0")
for libraries in "$here"/lib/*-linux-* "$here"/usr/lib/*-linux-* "$here"/usr/lib/*-linux-*/pulseaudio; do
  LD_LIBRARY_PATH="$libraries\${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
done
export LD_LIBRARY_PATH FONTCONFIG_FILE="$here/fonts.conf" XDG_CACHE_HOME="$here/cache"
exec "$here/${program}" "$@"
`;
