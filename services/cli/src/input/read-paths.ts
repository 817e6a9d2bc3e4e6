import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { MAX_INPUT_BYTES } from '@sexton/controllers';
import { cannotRead, readAtMost } from '@sexton/host';
import { decodeText, MAX_RULE_FILE_BYTES, Problem, type TextFile } from '@sexton/model';

interface ReadOptions {
  /** What the files contain, for error messages. */
  readonly noun: string;
  /** The size limit for the next file, given the bytes read so far. */
  maxBytesAfter(bytesRead: number): number;
  readonly tooLarge: string;
  readonly isRecursive: boolean;
  /** Names in a folder that are skipped. */
  readonly skipped: RegExp;
}

/** Hidden names are left out: an editor's backups, and the `..data` of a mounted ConfigMap. */
export function readRulePaths(paths: readonly string[]): Promise<TextFile[]> {
  return readPaths(paths, {
    noun: 'rules',
    maxBytesAfter: () => MAX_RULE_FILE_BYTES,
    tooLarge: 'is larger than 1 MB, the limit for a rule file. Split it.',
    isRecursive: false,
    skipped: /^(\.|kustomization\.)/i,
  });
}

export function readManifestPaths(paths: readonly string[], isRecursive: boolean): Promise<TextFile[]> {
  const url = paths.find((path) => /^https?:\/\//i.test(path));
  if (url)
    throw new Problem('input', 'Sexton reads no URL. Pipe it in: curl -fsSL URL | sexton teardown -f -');
  return readPaths(paths, {
    noun: 'manifests',
    maxBytesAfter: (bytesRead) => MAX_INPUT_BYTES - bytesRead,
    tooLarge: 'takes the input over 64 MB, the limit for a teardown.',
    isRecursive,
    skipped: /^\./,
  });
}

/** Reads files, the YAML and JSON files in folders, and standard input for `-`. */
async function readPaths(paths: readonly string[], options: ReadOptions): Promise<TextFile[]> {
  const files = new Map<string, TextFile>();
  let bytesRead = 0;
  for (const path of paths) {
    try {
      for (const file of path === '-' || !statSync(path).isDirectory() ? [path] : filesIn(path, options)) {
        if (files.has(resolve(file))) continue;
        const name = file === '-' ? '<stdin>' : file;
        const bytes = await readAtMost(
          file === '-' ? process.stdin : createReadStream(file),
          options.maxBytesAfter(bytesRead),
        );
        if (!bytes) throw new Problem('input', `${name} ${options.tooLarge}`);
        bytesRead += bytes.length;
        files.set(resolve(file), { file: name, text: decodeText(bytes) });
      }
    } catch (error) {
      throw cannotRead(`the ${options.noun} at ${path}`, error, 'file or folder');
    }
  }
  return [...files.values()];
}

/** As with kubectl, a link to a folder is not followed. */
function filesIn(folder: string, options: ReadOptions): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !options.skipped.test(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return options.isRecursive ? filesIn(path, options) : [];
      return /\.(ya?ml|json)$/i.test(entry.name) ? path : [];
    });
}
