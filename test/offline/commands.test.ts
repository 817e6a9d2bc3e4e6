import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { freePort } from '@sexton/sandbox';
import { expect, test } from 'vitest';
import { createProgram } from '../../services/cli/src/program.ts';
import { temporaryFolder } from '../support/scene.ts';
import { runSexton } from '../support/sexton.ts';

const sexton = (args, options?) => runSexton(temporaryFolder(), args, options);
const ruleFor = (kind, name = 'r') =>
  `apiVersion: sexton.dev/v1alpha1\nkind: CleanupRule\nmetadata: {name: ${name}}\nspec:\n  match:\n    kinds: [${kind}]\n  when: {expired: {after: 1d}}\n`;

test('the example rules are valid', async () => {
  const { code, json } = await sexton(['validate', resolve('examples/rules'), '-o', 'json']);
  expect([code, json.errors, json.warnings, json.rules.length]).toEqual([0, [], [], 8]);
});

test('validate reads the rule files in a folder, in any encoding, and nothing else there', async () => {
  const dir = temporaryFolder();
  mkdirSync(join(dir, '..data'));
  writeFileSync(join(dir, 'a.YML'), Buffer.from(`\uFEFF${ruleFor('deploy', 'a')}`, 'utf16le'));
  for (const name of ['README.md', '.a.yaml', 'kustomization.yaml'])
    writeFileSync(join(dir, name), 'not a rule');
  const { json } = await sexton(['validate', dir, '-', '-o', 'json'], {
    input: ruleFor('Certificate.cert-manager.io'),
  });
  expect(json).toMatchObject({
    valid: true,
    rules: [{ kinds: ['Deployment.apps'] }, { name: 'r' }],
    warnings: [{ file: '<stdin>', line: 6 }],
  });
});

test('a bad rule is refused by validate and by run, before anything is connected to or created', async () => {
  const home = temporaryFolder();
  writeFileSync(join(home, 'r.yaml'), ruleFor('ConfigMapp'));
  expect(await runSexton(home, ['validate', 'r.yaml'])).toMatchObject({
    code: 2,
    stdout: expect.stringContaining(
      'r.yaml:6:13: spec.match.kinds[0]: Unknown kind "ConfigMapp". Did you mean "ConfigMap"?',
    ),
  });
  writeFileSync(join(home, 'r.yaml'), `${ruleFor('cm')}  graec: 1s\n`);
  expect(await runSexton(home, ['run', '--rules', 'r.yaml'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('r.yaml:8:3: spec.graec'),
  });
  expect(readdirSync(home)).toEqual(['r.yaml']);
});

test.each([
  [['stauts'], 'Did you mean status?'],
  [['run', '--qps', '0'], 'must be a number above 0'],
  [['run', '--roles', 'wroker'], 'Did you mean "worker"?'],
  [['run', '--watch', ''], 'must not be empty'],
  [['run', '--listen', 'nowhere'], 'takes HOST:PORT'],
  [['run'], 'There is no kubeconfig'],
  [['status', '--store', 'nothing-here'], 'There is no store in'],
  [['status', '--store', 'mysql://u:hunter2@db'], '--store takes a folder'],
  [['status', '--stor=postgres://u:hunter2@db'], 'unknown option'],
  [['run', '--notify-slak=http://127.0.0.1:1/hunter2'], "unknown option '--notify-slak'"],
  [['status', '--store', 'a', '--server', 'b'], 'not both'],
  [['validate', '/dev/zero'], 'larger than 1 MB'],
])('sexton %j is bad usage', async (args, message) => {
  const { code, stderr } = await sexton(args);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).not.toMatch(/hunter2|\n\s+at /);
});

test('a server that is not there is one clear message', async () => {
  const result = await sexton(['status'], { env: { SEXTON_SERVER: `http://127.0.0.1:${await freePort()}` } });
  expect(result).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^sexton: Cannot reach Sexton at .*\n$/),
  });
});

test('text from outside cannot drive the terminal, as text or as JSON', async () => {
  const input = `${ruleFor('cm')}  "\\e[2J\\u009b\\u202e": 1\n`;
  const [text, json] = [
    await sexton(['validate', '-'], { input }),
    await sexton(['validate', '-', '-o', 'json'], { input }),
  ];
  for (const { stdout } of [text, json]) expect(stdout).toMatch(/^[ -~\n]+$/);
  expect(json.json.errors[0].field).toBe('spec.\u001b[2J\u009b\u202e');
});

test('every flag has its SEXTON_ variable', () => {
  const options = createProgram('sexton', () => {}).commands.flatMap((command) => command.options);
  expect(options.length).toBeGreaterThan(30);
  for (const { long, envVar } of options)
    expect(envVar).toBe(`SEXTON${long.slice(1).replaceAll('-', '_').toUpperCase()}`);
});

test('with no control plane to be had, the demo says how to get one, and replays its recording', async () => {
  const { code, stdout } = await sexton(['demo'], { env: { PATH: '', SEXTON_CACHE_DIR: temporaryFolder() } });
  expect(code).toBe(0);
  for (const said of [
    'install micromamba',
    'Found 8 leftovers',
    'already gone',
    'marked to keep',
    'was deleted by Sexton',
    'To create, in this order',
    'The chain is intact',
  ])
    expect(stdout).toContain(said);
});

test('an API that is not on loopback cannot be left open', async () => {
  expect(await sexton(['run', '--listen', '0.0.0.0:0', '--auth', 'none'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('only for loopback'),
  });
});

test('teardown makes no store under a misspelling of one that is in use', async () => {
  const home = temporaryFolder();
  mkdirSync(join(home, 'production'));
  writeFileSync(join(home, 'production', 'run.lock'), '');
  const flags = ['--yes', '--store', 'prodution', '--kubeconfig', join(home, 'no-kubeconfig')];
  const input = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n';
  expect(await runSexton(home, ['teardown', '-f', '-', ...flags], { input })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/no store in \S+prodution\. Did you mean \S+production\?/),
  });
  expect(readdirSync(home)).not.toContain('prodution');
});
