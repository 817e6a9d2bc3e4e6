import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../../test/support/scene.ts';
import { loadControllers } from '../src/index.ts';

const HEAD = "import { defineController, defineResource } from 'kube-sexton';\n";
const controller = (more = '') =>
  `${HEAD}export default defineController({ name: 'a', for: { kinds: ['ns'] }, reconcile: () => ({}), ${more} });`;

/** Writes some files, and loads the first. */
async function load(files, home = temporaryFolder()) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  }
  return loadControllers([join(home, Object.keys(files)[0])]);
}
const resultOf = ([code]) => code.reconcile(() => [{}, {}]);

test('a controller is a dry run unless it says otherwise, and needs no copy of the package beside it', async () => {
  const [{ name, spec }] = await load({ 'a.ts': controller() });
  expect([name, spec.mode, spec.budget]).toEqual(['a', 'DryRun', { max: 100, per: '10m' }]);
});

test.each(
  Object.entries({
    'ES module.mjs': controller(),
    'common.cjs': `const { defineController } = require('kube-sexton'); require('node:path');
    module.exports = defineController({ name: 'a', for: { kinds: ['ns'] }, reconcile: () => ({}) });`,
    'saved on Windows.ts': `\uFEFF${controller().replaceAll('\n', '\r\n')}`,
    'awaits.mts': `await Promise.resolve(import.meta.url as string);\n${controller()}`,
    'list.ts': controller()
      .replace('default defineController(', 'default [defineController(')
      .replace(/;$/, '];'),
  }),
)('%s loads', async (name, text) => {
  expect(resultOf(await load({ [name]: text }))).toEqual({ type: 'returned', json: '{}' });
});

test('the hash covers what the file imports by path, wherever it lies, and packages stay where they are', async () => {
  const files = (size) => ({
    'a.ts': `import { size } from './size.js'; import { place } from 'library';\n${controller('reconcile: () => ({ status: { size, place } })')}`,
    'size.ts': `export const size: number = ${size};`,
    'node_modules/library/package.json': '{"type": "module", "exports": {"import": "./index.js"}}',
    'node_modules/library/index.js': 'export const place = import.meta.url.split("/").at(-2);',
  });
  const loaded = [await load(files(1)), await load(files(1)), await load(files(2))];
  const [first, again, changed] = loaded.map(([{ spec }]) => spec.controller.hash);
  expect([first === again, first === changed]).toEqual([true, false]);
  expect(resultOf(loaded[2]).json).toBe('{"status":{"size":2,"place":"library"}}');
});

test.each([
  ['const = 1', /Cannot load the controller .*a\.ts\. a\.ts:1:7: Expected identifier/],
  ["import 'missing-package';", /Could not resolve "missing-package"/],
  ['throw new TypeError("No token.");', /a\.ts failed as it was loaded: TypeError: No token\./],
  ['export const a = 1;', /has no controller\. End it with "export default/],
  [controller("mode: 'On'"), /mode: Expected DryRun or Enforce, not "On"/],
  [controller("for: { kind: 'ns' }"), /for\.kind: .*Did you mean "kinds"/],
  [controller("for: { kinds: ['ns'], condition: 'object.' }"), /for\.condition: /],
  [controller('reconcile: 3'), /reconcile: Expected a function/],
  [controller("resources: [defineResource({ name: 'b', create() {} })]"), /resources\[0\]\.remove: /],
])('%s is refused', async (text, message) => {
  await expect(load({ 'a.ts': text })).rejects.toThrow(message);
});

test('an error has its place in the file that the author wrote', async () => {
  const loaded = await load({
    'a.ts': `import { size } from './the size.js';\n${controller('reconcile: size')}`,
    'the size.ts': 'type Unused = 1;\n\nexport const size = (object) => JSON.parse(object.spec.size);',
  });
  expect(resultOf(loaded).detail).toMatch(/reading 'size'\) \[the size\.ts:3\]$/);
});

test('a controller in a linked folder can import from above it', async () => {
  const home = temporaryFolder();
  const [direct] = await load({ 'b/c/a.ts': `import '../x.js';\n${controller()}`, 'b/x.ts': '' }, home);
  symlinkSync(join(home, 'b/c'), join(home, 'link'));
  expect(await loadControllers([join(home, 'link/a.ts')])).toMatchObject([{ spec: direct.spec }]);
});

test('two controllers cannot share a name', async () => {
  const definition = () => ({ name: 'a', for: { kinds: ['ns'] }, reconcile: () => ({}) });
  await expect(loadControllers([definition(), definition()])).rejects.toThrow('Two controllers are named a');
});
