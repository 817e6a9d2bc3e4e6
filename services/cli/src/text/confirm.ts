import { createInterface } from 'node:readline';
import { Problem } from '@sexton/core';

/** Asks on standard error, so that the answer on standard output stays whole. Anything but a yes is a no. */
export async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY)
    throw new Problem('input', 'There is no terminal to ask on, so nothing was done. Add --yes to go ahead.');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    terminal.on('close', () => resolve('')).on('SIGINT', () => resolve(''));
    terminal.question(`${question} [y/N] `, resolve);
  });
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
