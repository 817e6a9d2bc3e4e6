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
  uniqueBy,
} from '@sexton/model';
import type { FileRules } from '@sexton/watcher';
import { readRulePaths } from './read-paths.ts';

const POLL_MS = 1000;
const MAX_ERRORS = 20;

interface FilesRead {
  readonly files: TextFile[];
  /** Why some of the paths could not be read. */
  readonly readErrors: string[];
}

/**
 * Reloads the files of --rules. It polls, because file events are unreliable: a mounted ConfigMap changes when a
 * link two levels up is swapped, and a network file system sends no events.
 */
export class RuleReloader {
  /** The files last read at each path. */
  readonly #read = new Map<string, TextFile[]>();
  #applied: TextFile[] = [];
  readonly #controllers: readonly FileRule[];
  current: FileRules = { rules: [], errors: [] };

  /** Controllers are among the rules, and are loaded only once. */
  constructor(controllers: readonly FileRule[] = []) {
    this.#controllers = controllers;
  }

  /** Reads the files for the first time. The caller refuses to start if there is any error. */
  async load(paths: readonly string[]): Promise<ReturnType<typeof readRuleFiles>> {
    for (const path of paths) this.#read.set(path, await readRulePaths([path]));
    this.#applied = this.#files();
    const read = readRuleFiles(this.#applied, this.#controllers);
    this.current = { rules: read.rules, errors: [] };
    return read;
  }

  async follow(
    { clock, logger }: Runtime,
    kinds: () => Promise<readonly KindInfo[] | null>,
    signal: AbortSignal,
  ): Promise<void> {
    let last: FilesRead | undefined;
    for (; !signal.aborted && this.#read.size > 0; await clock.sleep(POLL_MS, signal)) {
      const before = last;
      last = await this.#reread();
      // A half-written rule can be valid and match more, so a change is applied only after two equal reads.
      const hasChanged =
        !sameJson(last.files, this.#applied) || !sameJson(last.readErrors, this.current.errors);
      const catalog = hasChanged && sameJson(last, before) ? await kinds() : null;
      if (!catalog || !this.#apply(last, catalog)) continue;
      const { rules, errors } = this.current;
      if (errors.length === 0)
        logger.info({ rules: rules.map(({ name }) => name) }, 'The rule files have changed.');
      for (const cause of errors)
        logger.warn({ cause }, 'A rule file is broken. Its last good version stays in force.');
    }
  }

  async #reread(): Promise<FilesRead> {
    const readErrors: string[] = [];
    for (const path of this.#read.keys()) {
      try {
        if (!isStream(path)) this.#read.set(path, await readRulePaths([path]));
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        readErrors.push(error.message);
      }
    }
    return { files: this.#files(), readErrors };
  }

  /** Applies each valid file, and keeps the old version of the others. Returns whether anything changed. */
  #apply({ files: wanted, readErrors }: FilesRead, catalog: readonly KindInfo[]): boolean {
    const findings: FileFinding[] = [];
    const isApplied = (file: TextFile): boolean => this.#applied.some((each) => sameJson(each, file));
    // Applied files are read first, so that a duplicate name is reported in the new file.
    for (let files = wanted; ; ) {
      const { rules, errors } = readRuleFiles(
        [...files.filter(isApplied), ...files.filter((file) => !isApplied(file))],
        this.#controllers,
      );
      const found = [...errors, ...rules.flatMap((rule) => this.#unknownKinds(rule, catalog))];
      findings.push(...found);
      if (found.length > 0) {
        const broken = new Set(found.map(({ file }) => file));
        files = files.flatMap((file) =>
          broken.has(file.file) ? this.#applied.filter((each) => each.file === file.file) : file,
        );
        continue;
      }
      const { kept, emptied } = this.#rulesToKeep(rules, wanted, readErrors.length + findings.length > 0);
      const messages = [...readErrors, ...findings.map(formatFinding), ...emptied]
        .slice(0, MAX_ERRORS)
        .map((text) => clip(text));
      if (sameJson([files, messages], [this.#applied, this.current.errors])) return false;
      [this.#applied, this.current] = [files, { rules: [...rules, ...kept], errors: messages }];
      return true;
    }
  }

  /** Removing a rule can delete its downstreams, so a missing rule is kept while any file is broken or emptied. */
  #rulesToKeep(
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

  /** A rule whose kinds are unchanged stays valid, even if their CRDs have since been removed. */
  #unknownKinds({ name, file, spec, locate }: FileRule, catalog: readonly KindInfo[]): FileFinding[] {
    const known = this.current.rules.find((rule) => rule.name === name && rule.file === file);
    if (known && sameJson(spellingsOf(known.spec), spellingsOf(spec))) return [];
    return resolveRuleKinds(spec, catalog).errors.map(({ path, message }) => locate(path, message));
  }

  /** A file that is reached by two paths is read as one. */
  #files(): TextFile[] {
    return uniqueBy([...this.#read.values()].flat(), ({ file }) => resolve(file));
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
