import { chmodSync, cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { kubeconfigFor } from '@sexton/sandbox';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { kubeOf } from '../support/kube.ts';
import { blocksOf } from '../support/manual.ts';
import { execute, programsOf } from '../support/programs.ts';
import { temporaryFolder } from '../support/scene.ts';
import { newPlane } from '../support/servers.ts';
import { runSexton, spawnSexton } from '../support/sexton.ts';
import { IS_FULL } from '../support/size.ts';
import { buildImage } from './dockerfile.ts';

const MINUTES = { timeout: 900_000 };
const commit = (await execute('git', ['rev-parse', 'HEAD'])).trim();
// As in a user's shell, and not under the `npm test` that started this.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_)|^npm_config_\w*prefix/.test(name)),
);
const npm = (cwd, ...args) =>
  execute('npm', [...args, '--prefer-offline', '--no-audit', '--no-fund'], { cwd, env });

/** Each of these lines must be a type error, or the compiler reports its comment. */
const MISTYPED = `import { defineController } from 'kube-sexton';
defineController({
  name: 'mistyped',
  for: { kinds: ['Deployment.apps'] },
  makes: ['ConfigMap'],
  reconcile: (deployment, context) => ({
    // @ts-expect-error
    requeueAfter: deployment.spec?.replicas,
    // @ts-expect-error
    status: { replicas: context.get('Service', 'web')?.spec?.clusterIP },
    // @ts-expect-error
    objects: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' }, data: { count: 1 } }],
  }),
});`;

let plane: object;
beforeAll(async () => {
  plane = await newPlane();
});
afterAll(() => plane?.stop());

/** Sets up a store, serves the console, deletes what has expired, explains that, and plays the demo's recording. */
async function expectToWork(script, name, uid?) {
  const home = temporaryFolder();
  chmodSync(home, 0o777);
  const options = { script, uid, env: { PATH: '', SEXTON_CACHE_DIR: home, SEXTON_STORE: 'store' } };
  const cli = async (...args) => (await runSexton(home, args, options)).stdout;
  expect(await cli('--version')).toContain(`+${commit.slice(0, 12)}`);

  const authority = readFileSync(plane.caFile, 'base64');
  writeFileSync(
    join(home, 'kubeconfig'),
    kubeconfigFor({ server: plane.url, 'certificate-authority-data': authority }, { token: plane.token }),
  );
  const spec = {
    mode: 'Enforce',
    match: { kinds: ['cm'], namespaces: ['default'] },
    when: { expired: { after: '1s' } },
    grace: '0s',
  };
  writeFileSync(
    join(home, 'rule.json'),
    JSON.stringify({ apiVersion: 'sexton.dev/v1alpha1', kind: 'CleanupRule', metadata: { name }, spec }),
  );
  const flags = ['--kubeconfig=kubeconfig', '--rules=rule.json', '--watch=cm', '--listen=127.0.0.1:0'];
  const sexton = spawnSexton(home, ['run', ...flags], options);
  onTestFinished(() => sexton.stop('SIGKILL'));
  const { listen } = await sexton.started();

  const [, asset] = /src="([^"]+\.js)"/.exec(
    await (await fetch(listen, { headers: { Accept: 'text/html' } })).text(),
  );
  expect((await fetch(new URL(asset, listen))).headers.get('content-type')).toContain('javascript');
  const old = await kubeOf(plane).create('ConfigMap', { namespace: 'default', name });
  await expect.poll(() => kubeOf(plane).exists(old)).toBe(false);
  await expect.poll(() => cli('why', `cm/${name}`)).toContain('was deleted by Sexton');
  expect((await sexton.stop()).code).toBe(0);
  expect(
    (await runSexton(home, ['demo'], { ...options, env: { PATH: '', SEXTON_CACHE_DIR: home } })).stdout,
  ).toContain('The chain is intact');
  return home;
}

test('the packed package works outside the checkout: as a command, a kubectl plugin, a typed library and a kit for controllers', async () => {
  const prefix = temporaryFolder();
  const [{ filename }] = JSON.parse(
    await npm('.', 'pack', '--ignore-scripts', '--json', '--pack-destination', prefix),
  );
  await npm(prefix, 'install', '--global', '--prefix', prefix, filename);
  const home = await expectToWork(join(prefix, 'bin/sexton'), 'packed');

  const PATH = [join(prefix, 'bin'), dirname(process.execPath)].join(delimiter);
  const kubectl = async (...args) =>
    execute((await programsOf('kubectl')).kubectl, args, { env: { PATH, HOME: home } });
  expect(await kubectl('sexton', 'why', '--help')).toContain('  kubectl sexton why ');
  expect(await kubectl('__complete', 'sexton', 'rep')).toMatch(/^replay\t/);

  // The manual's example is both JavaScript and TypeScript.
  const [{ text }] = blocksOf('docs/reference/library.md').filter(({ language }) => language === 'js');
  mkdirSync(join(home, 'node_modules'));
  symlinkSync(join(prefix, 'lib/node_modules/kube-sexton'), join(home, 'node_modules/kube-sexton'));
  symlinkSync(resolve('examples/incident/incident.sexton'), join(home, 'incident.sexton'));
  for (const file of ['example.mjs', 'example.mts']) writeFileSync(join(home, file), text);
  const node = (...args) => execute(process.execPath, args, { cwd: home });
  expect(await node('example.mjs')).toMatch(
    /Deployment.apps shop\/checkout was deleted by Sexton[\s\S]*true 0\n$/,
  );

  // The example controllers, their test, and a program that embeds one.
  cpSync(join(prefix, 'lib/node_modules/kube-sexton/examples/controllers'), home, { recursive: true });
  const embedding = blocksOf('docs/controllers.md').find(({ text }) => text.includes('await run('));
  writeFileSync(join(home, 'embed.ts'), embedding.text);
  const [, { text: test }] = blocksOf('docs/first-controller.md').filter(({ language }) => language === 'ts');
  writeFileSync(join(home, 'tutorial.ts'), test);
  writeFileSync(join(home, 'package.json'), '{"type": "module"}');
  writeFileSync(join(home, 'mistyped.ts'), MISTYPED);
  const sources = ['example.mts', 'embed.ts', 'mistyped.ts', 'tutorial.ts', 'website/website.test.ts'];
  const options = ['--strict', '--module', 'node20', '--outDir', 'built', '--types', 'node'];
  expect(
    await node(
      resolve('node_modules/typescript/bin/tsc'),
      ...options,
      '--typeRoots',
      resolve('node_modules/@types'),
      ...sources,
    ),
  ).toBe('');
  expect(await node('built/website/website.test.js')).toMatch(/pass 4\n.*fail 0/);

  expect(await node('built/tutorial.js')).toBe('');

  const kube = kubeOf(plane);
  const programEnv = { KUBECONFIG: 'kubeconfig', TEAM_STORAGE: join(home, 'teams') };
  const program = spawnSexton(home, [], { script: 'built/embed.js', env: programEnv });
  onTestFinished(() => program.stop('SIGKILL'));
  await program.started();
  await kube.create('Namespace', { name: 'embedded', labels: { tier: 'team' } });
  await expect
    .poll(async () => (await kube.find('ConfigMap', 'embedded', 'storage'))?.data.path)
    .toContain('teams/embedded-');
  expect((await program.stop()).code).toBe(0);
});

test.runIf(IS_FULL)('it installs from a git URL', MINUTES, async () => {
  const prefix = temporaryFolder();
  await npm(
    prefix,
    'install',
    '--global',
    '--install-links',
    '--prefix',
    prefix,
    `git+file://${resolve('.')}`,
  );
  await expectToWork(join(prefix, 'bin/sexton'), 'cloned');
});

test.runIf(IS_FULL)("what the Dockerfile's steps make works, and not as root", MINUTES, async () => {
  const home = temporaryFolder();
  chmodSync(home, 0o755);
  await execute('git', ['clone', '--quiet', '.', join(home, 'context')]);
  const image = await buildImage(join(home, 'context'), home, { SEXTON_COMMIT: commit });
  expect(image.uid).toBeGreaterThan(0);
  await expectToWork(image.entrypoint, 'built', process.getuid() === 0 ? image.uid : undefined);
});

test('the workflows pass actionlint', async () => {
  expect(await execute((await programsOf('actionlint')).actionlint, ['-no-color'])).toBe('');
});
