import { shellWord } from '@sexton/queries/shell-word';
import type { ReactNode } from 'react';
import { Code } from './code.tsx';
import './command.css';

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
