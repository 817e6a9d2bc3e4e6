import { basename } from 'node:path';
import { Problem } from '@sexton/model';
import { CommanderError } from 'commander';
import { complete } from './completion/complete.ts';
import { createProgram } from './program.ts';
import { printable } from './text/printable.ts';
import { progressLine } from './text/progress-line.ts';

/** Returns the exit code: 0 fine, 1 the answer is "no" or the work failed, 2 bad usage or input. */
export async function main(argv: readonly string[]): Promise<number> {
  let exitCode = 0;
  try {
    const invoked = basename(argv[1] ?? '');
    const program = createProgram(invoked === 'kubectl-sexton' ? 'kubectl sexton' : 'sexton', (code) => {
      exitCode = code;
    });
    // kubectl asks a program of this name to complete its plugin's words. A shell asks with `__complete`.
    if (invoked === 'kubectl_complete-sexton') process.stdout.write(complete(program, argv.slice(2)));
    else if (argv[2] === '__complete') process.stdout.write(complete(program, argv.slice(3)));
    else await program.parseAsync(argv).finally(() => progressLine.clear());
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    if (!(error instanceof Problem)) {
      process.stderr.write(
        `sexton: This is a bug. Please report it.\n${error instanceof Error ? error.stack : error}\n`,
      );
      return 1;
    }
    process.stderr.write(`sexton: ${error.message.split('\n').map(printable).join('\n')}\n`);
    return error.kind === 'input' ? 2 : 1;
  }
}
