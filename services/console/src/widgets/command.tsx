import type { ReactNode } from 'react';
import { Code } from './code.tsx';
import './command.css';

/** Quotes a value for a POSIX shell, if it needs that. */
function shellWord(value: string): string {
  return /^[\w./:=-]+$/.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`;
}

interface Props {
  readonly label: string;
  /** With no quoting. */
  readonly words: readonly string[];
  readonly pipedTo?: readonly string[];
}

/** A command to copy into a shell. */
export function Command({ label, words, pipedTo }: Props): ReactNode {
  const commands = pipedTo ? [words, pipedTo] : [words];
  return (
    <div className="command">
      <Code label={label} text={commands.map((each) => each.map(shellWord).join(' ')).join(' | ')} />
    </div>
  );
}
