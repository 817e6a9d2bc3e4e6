import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isSlipOf, Problem } from '@sexton/model';

/**
 * Refuses to create a store whose name looks like a typing mistake for an existing one beside it. The new store
 * would have none of that one's pauses and protections.
 */
export function refuseMisspeltStore(dir: string): void {
  const parent = dirname(dir);
  if (existsSync(dir) || !existsSync(parent)) return;
  const meant = readdirSync(parent).find(
    (name) => isSlipOf(basename(dir), name) && existsSync(join(parent, name, 'run.lock')),
  );
  if (meant !== undefined)
    throw new Problem(
      'input',
      `There is no store in ${dir}. Did you mean ${join(parent, meant)}? To start a new store, make its folder first.`,
    );
}
