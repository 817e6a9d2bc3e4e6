import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isSlipOf, Problem } from '@sexton/model';

/**
 * A new store has none of the pauses and protections of the one that was meant. So a command does not
 * make a folder whose name is a slip of one beside it that `sexton run` has used.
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
