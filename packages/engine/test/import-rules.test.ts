import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const WRITE_PATH = [
  'packages/kube/src/connect.ts',
  'packages/kube/src/http-writer.ts',
  'packages/kube/src/transport.ts',
  'packages/engine/src/executor/send.ts',
];

/** Each importer, what it imports, and the rule that must refuse it. */
const IMPORTS = [
  ['services/cli/src/wiring/open-cluster.ts', '@sexton/kube/connect', undefined],
  [
    'services/worker/src/a.ts',
    '@sexton/kube/connect',
    'one-file-connects-and-gives-the-writer-to-the-executor',
  ],
  ['services/cli/src/a.ts', '@sexton/kube/connect', 'one-file-connects-and-gives-the-writer-to-the-executor'],
  ['services/cli/src/b.ts', '../../../packages/kube/src/http-writer.ts', 'only-connect-makes-a-writer'],
  ['packages/kube/src/index.ts', './http-writer.ts', 'only-connect-makes-a-writer'],
  ['services/cli/src/c.ts', '../../../packages/kube/src/transport.ts', 'no-other-way-to-the-api-server'],
  ['packages/engine/src/index.ts', './executor/send.ts', 'only-the-executor-sends'],
];

test('the import rules refuse every way to write but through the executor', () => {
  const root = mkdtempSync(join(tmpdir(), 'sexton-test-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const place = (path) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    return join(root, path);
  };
  // The real files are copied first, so that this fails if one moves and leaves its rule with nothing to match.
  for (const path of [...WRITE_PATH, 'packages/kube/package.json', '.dependency-cruiser.cjs'])
    cpSync(path, place(path));
  for (const path of WRITE_PATH) writeFileSync(place(path), 'export {};');
  for (const [path, imported] of IMPORTS) writeFileSync(place(path), `import '${imported}';`);
  symlinkSync(join(root, 'packages/kube'), place('node_modules/@sexton/kube'));

  const args = [resolve('node_modules/.bin/depcruise'), '--output-type', 'json', 'packages', 'services'];
  const { stdout } = spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8' });
  const { violations } = JSON.parse(stdout).summary;
  for (const [path, , expected] of IMPORTS) {
    const broken = violations.filter(({ from }) => from === path).map(({ rule }) => rule.name);
    expect(broken, path).toEqual(expected ? expect.arrayContaining([expected]) : []);
  }
});
