import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'tsdown';

export interface Mutation {
  readonly file: string;
  readonly from: string;
  readonly to: string;
}

/** Bundles a module with some of its source replaced, and imports it. The files are not touched. */
export async function importMutated(entry: string, name: string, mutations: readonly Mutation[]) {
  const pending = new Set(mutations);
  const transform = (source: string, id: string) => {
    let code = source;
    for (const mutation of mutations.filter(
      ({ file, from }) => id === resolve(file) && source.includes(from),
    )) {
      code = code.replace(mutation.from, mutation.to);
      pending.delete(mutation);
    }
    return code === source ? null : code;
  };
  const outDir = resolve('node_modules/.cache/sexton', name);
  const plugins = [{ name: 'mutate', transform }];
  await build({
    config: false,
    entry: { entry },
    outDir,
    plugins,
    dts: false,
    fixedExtension: true,
    logLevel: 'error',
  });
  for (const { file, from } of pending) throw new Error(`${file} no longer contains: ${from}`);
  return import(pathToFileURL(resolve(outDir, 'entry.mjs')).href);
}
