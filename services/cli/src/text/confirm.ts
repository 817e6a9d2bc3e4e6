import { openSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { ReadStream } from 'node:tty';
import { Problem } from '@sexton/model';

/** Prompts on standard error, to keep standard output clean. Any answer but yes means no. */
export async function confirm(question: string, isStdinTaken = false): Promise<boolean> {
  const input = isStdinTaken ? controllingTerminal() : process.stdin;
  if (!input?.isTTY)
    throw new Problem('input', 'There is no terminal to ask on, so nothing was done. Add --yes to go ahead.');
  const terminal = createInterface({ input, output: process.stderr });
  const answer = await new Promise<string | null>((resolve) => {
    terminal.on('close', () => resolve(null)).on('SIGINT', () => resolve(null));
    terminal.question(`${question} [y/N] `, resolve);
  });
  terminal.close();
  if (isStdinTaken) input.destroy();
  if (answer === null) process.stderr.write('\n');
  return /^y(es)?$/i.test(answer?.trim() ?? '');
}

/** Standard input may be a pipe, as in `helm get manifest | sexton teardown -f -`, while a user is present. */
function controllingTerminal(): ReadStream | undefined {
  try {
    return process.stderr.isTTY ? new ReadStream(openSync('/dev/tty', 'r')) : undefined;
  } catch {
    return undefined;
  }
}
