import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Runtime } from '@sexton/engine';
import {
  clip,
  type FileFinding,
  type FileRule,
  formatFinding,
  type KindInfo,
  Problem,
  readRuleFiles,
  resolveRuleKinds,
  sameJson,
  spellingsOf,
  type TextFile,
} from '@sexton/model';
import type { FileRules } from '@sexton/watcher';
import { readRulePaths } from './read-paths.ts';

const POLL_MS = 1000;
const MAX_ERRORS = 20;

interface Reading {
  readonly files: TextFile[];
  /** Why some of the paths could not be read. */
  readonly faults: string[];
}

/**
 * Follows the files of --rules. It reads them, and does not wait for events: a mounted ConfigMap
 * changes by the swap of a link two levels up, and a network file system sends none.
 */
export class RuleReloader {
  /** The files last read at each path. */
  readonly #read = new Map<string, TextFile[]>();
  #inForce: TextFile[] = [];
  current: FileRules = { rules: [], errors: [] };

  /** The first reading. Nothing is forgiven in it: the caller refuses to start on an error. */
  async load(paths: readonly string[]): Promise<ReturnType<typeof readRuleFiles>> {
    for (const path of paths) this.#read.set(path, await readRulePaths([path]));
    this.#inForce = this.#files();
    const read = readRuleFiles(this.#inForce);
    this.current = { rules: read.rules, errors: [] };
    return read;
  }

  async follow(
    { clock, logger }: Runtime,
    kinds: () => Promise<readonly KindInfo[] | null>,
    signal: AbortSignal,
  ): Promise<void> {
    let last: Reading | undefined;
    for (; !signal.aborted && this.#read.size > 0; await clock.sleep(POLL_MS, signal)) {
      const before = last;
      last = await this.#reread();
      // Half of a rule can be a valid one that matches more, so a file that is being written is waited for.
      const isNews = !sameJson(last.files, this.#inForce) || !sameJson(last.faults, this.current.errors);
      const catalog = isNews && sameJson(last, before) ? await kinds() : null;
      if (!catalog || !this.#adopt(last, catalog)) continue;
      const { rules, errors } = this.current;
      if (errors.length === 0)
        logger.info({ rules: rules.map(({ name }) => name) }, 'The rule files have changed.');
      for (const cause of errors)
        logger.warn({ cause }, 'A rule file is broken. Its last good version stays in force.');
    }
  }

  async #reread(): Promise<Reading> {
    const faults: string[] = [];
    for (const path of this.#read.keys()) {
      try {
        if (!isStream(path)) this.#read.set(path, await readRulePaths([path]));
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        faults.push(error.message);
      }
    }
    return { files: this.#files(), faults };
  }

  /** Takes each file that is sound, and keeps the old version of the others. Returns whether anything changed. */
  #adopt({ files: wanted, faults }: Reading, catalog: readonly KindInfo[]): boolean {
    const findings: FileFinding[] = [];
    const isInForce = (file: TextFile): boolean => this.#inForce.some((each) => sameJson(each, file));
    // Those in force go first, so that of two rules with one name it is the newcomer that is blamed.
    for (let files = wanted; ; ) {
      const { rules, errors } = readRuleFiles([
        ...files.filter(isInForce),
        ...files.filter((file) => !isInForce(file)),
      ]);
      const found = [...errors, ...rules.flatMap((rule) => this.#unknownKinds(rule, catalog))];
      findings.push(...found);
      if (found.length > 0) {
        const broken = new Set(found.map(({ file }) => file));
        files = files.flatMap((file) =>
          broken.has(file.file) ? this.#inForce.filter((each) => each.file === file.file) : file,
        );
        continue;
      }
      const { kept, emptied } = this.#keptBeside(rules, wanted, faults.length + findings.length > 0);
      const messages = [...faults, ...findings.map(formatFinding), ...emptied]
        .slice(0, MAX_ERRORS)
        .map((text) => clip(text));
      if (sameJson([files, messages], [this.#inForce, this.current.errors])) return false;
      [this.#inForce, this.current] = [files, { rules: [...rules, ...kept], errors: messages }];
      return true;
    }
  }

  /** Removing a rule can delete its downstreams. One that is missing may be in a broken file, or have been lost by a failed write. */
  #keptBeside(
    rules: readonly FileRule[],
    wanted: readonly TextFile[],
    isBroken: boolean,
  ): { kept: FileRules['rules']; emptied: string[] } {
    const missing = this.current.rules.filter(({ name }) => !rules.some((rule) => rule.name === name));
    const emptied = wanted
      .filter(({ file, text }) => text.trim() === '' && missing.some((rule) => rule.file === file))
      .map(
        ({ file }) => `${file} has become empty. To remove its rules, delete it, or leave a comment in it.`,
      );
    return { kept: isBroken || emptied.length > 0 ? missing : [], emptied };
  }

  /** Kinds that are in force stay so, whatever has since become of their CRDs. */
  #unknownKinds({ name, file, spec, locate }: FileRule, catalog: readonly KindInfo[]): FileFinding[] {
    const known = this.current.rules.find((rule) => rule.name === name && rule.file === file);
    if (known && sameJson(spellingsOf(known.spec), spellingsOf(spec))) return [];
    return resolveRuleKinds(spec, catalog).errors.map(({ path, message }) => locate(path, message));
  }

  /** A file that two paths lead to counts once. */
  #files(): TextFile[] {
    return [...new Map([...this.#read.values()].flat().map((file) => [resolve(file.file), file])).values()];
  }
}

/** Standard input and `<(…)` can be read only once. */
function isStream(path: string): boolean {
  if (path === '-' || path.startsWith('/dev/')) return true;
  try {
    return statSync(path).isFIFO();
  } catch {
    return false;
  }
}
