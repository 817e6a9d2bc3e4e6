import { readFile, realpath } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { digestOf, Problem } from '@sexton/model';
import type { BuildFailure, Plugin } from 'esbuild';
import { defineController, defineResource } from './define.ts';
import { describeThrown, registerSourceMap } from './describe-thrown.ts';
import { runAsCodeOf } from './stray-errors.ts';
import { type LoadedController, toControllerCode } from './to-code.ts';

const PACKAGE = 'kube-sexton';

/** Loads files of JavaScript or TypeScript, each of which exports a controller or a list of them. A program can give definitions too. */
export async function loadControllers(sources: readonly (string | object)[]): Promise<LoadedController[]> {
  const loaded: LoadedController[] = [];
  // A file keeps the name by which it was given, as a rule file does.
  const unique = new Map(sources.map((each) => [typeof each === 'string' ? resolve(each) : each, each]));
  for (const source of unique.values())
    loaded.push(...(typeof source === 'string' ? await loadFile(source) : [toControllerCode(source)]));
  for (const { name, file } of loaded) {
    const [first, second] = loaded.filter((each) => each.name === name);
    if (second)
      throw new Problem('input', `Two controllers are named ${name}, in ${first?.file} and ${file}.`);
  }
  return loaded;
}

async function loadFile(file: string): Promise<LoadedController[]> {
  const { text, sourceMap, hash } = await bundle(resolve(file));
  // Without a name, each frame of a stack would hold the whole of the code.
  const script = `controller-${digestOf(text)}.js`;
  const url = `data:text/javascript;base64,${Buffer.from(`${text}//# sourceURL=${script}\n`).toString('base64')}`;
  // A tool that formats stacks itself still shows the URL.
  for (const name of [script, url]) registerSourceMap(name, sourceMap);
  const exported: { default?: unknown } = await runAsCodeOf(file, () => import(/* @vite-ignore */ url)).catch(
    (error: unknown) => {
      throw new Problem('input', `${file} failed as it was loaded: ${describeThrown(error)}`);
    },
  );
  const definitions = [exported.default ?? []].flat();
  if (definitions.length === 0)
    throw new Problem(
      'input',
      `${file} has no controller. End it with "export default defineController({ … })".`,
    );
  return definitions.map((definition) => toControllerCode(definition, { file, hash }));
}

/** The hash covers the file and those that it imports by path. Packages are left where they are, and are not in it. */
async function bundle(file: string): Promise<{ text: string; sourceMap: string; hash: string }> {
  const { build } = await import('esbuild');
  const url = JSON.stringify(pathToFileURL(file));
  // esbuild names its inputs from the folder's real path.
  const folder = await realpath(dirname(file)).catch(() => dirname(file));
  const { outputFiles, metafile } = await build({
    entryPoints: [file],
    absWorkingDir: folder,
    bundle: true,
    write: false,
    metafile: true,
    format: 'esm',
    platform: 'node',
    outfile: 'bundle.js',
    sourcemap: 'external',
    sourcesContent: false,
    logLevel: 'silent',
    define: { 'import.meta.url': url },
    banner: { js: `const require = process.getBuiltinModule('module').createRequire(${url});` },
    plugins: [packagesInPlace],
  }).catch((failure: Partial<BuildFailure>) => {
    const [{ text = failure.message, location = null } = {}] = failure.errors ?? [];
    const place = location ? ` ${basename(location.file)}:${location.line}:${location.column + 1}:` : '';
    throw new Problem('input', `Cannot load the controller ${file}.${place} ${text}`);
  });
  const inputs = Object.keys(metafile.inputs).filter((input) => !input.startsWith(`${PACKAGE}:`));
  const sources = await Promise.all(inputs.map((input) => readFile(resolve(folder, input), 'utf8')));
  const output = (ending: string): string =>
    outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? '';
  return { text: output('.js'), sourceMap: output('.js.map'), hash: digestOf(JSON.stringify(sources)) };
}

/** The bundle is run from memory, so each package that it imports is given by its whole path. */
const packagesInPlace: Plugin = {
  name: PACKAGE,
  setup({ onResolve, onLoad, resolve: find }) {
    onResolve({ filter: /^[^./]/ }, async ({ path, kind, resolveDir, pluginData: isFinding }) => {
      if (isFinding) return undefined;
      if (path === PACKAGE) return { path, namespace: PACKAGE };
      const found = await find(path, { kind, resolveDir, pluginData: true });
      if (found.errors.length > 0 || !found.path.includes('node_modules')) return found;
      return { path: kind === 'require-call' ? found.path : pathToFileURL(found.path).href, external: true };
    });
    onLoad({ filter: /^/, namespace: PACKAGE }, () => ({
      contents: `export const defineController = ${defineController}, defineResource = ${defineResource}, __name = (f) => f;`,
    }));
  },
};
