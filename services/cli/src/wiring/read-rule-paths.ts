import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { decodeText, MAX_RULE_FILE_BYTES, messageOf, Problem, type RuleFile } from '@sexton/core';

/** Reads files, the rule files directly in folders, and standard input for `-`. */
export async function readRulePaths(paths: readonly string[]): Promise<RuleFile[]> {
  const files = new Map<string, RuleFile>();
  for (const path of paths) {
    try {
      for (const file of path === '-' ? [path] : filesAt(path)) {
        if (files.has(resolve(file))) continue;
        const text = await readBounded(file, file === '-' ? process.stdin : createReadStream(file));
        files.set(resolve(file), { file: file === '-' ? '<stdin>' : file, text });
      }
    } catch (error) {
      if (error instanceof Problem) throw error;
      const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
      throw new Problem(
        'input',
        `Cannot read the rules at ${path}: ${isMissing ? 'there is no such file or folder' : messageOf(error)}.`,
      );
    }
  }
  return [...files.values()];
}

/** Hidden names are left out: an editor's backups, and the `..data` of a mounted ConfigMap. */
function filesAt(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .filter((name) => /^[^.].*\.(ya?ml|json)$/i.test(name) && !/^kustomization\./i.test(name))
    .sort()
    .map((name) => join(path, name));
}

async function readBounded(file: string, stream: Readable): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > MAX_RULE_FILE_BYTES)
      throw new Problem('input', `${file} is larger than 1 MB, the limit for a rule file. Split it.`);
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks));
}
