import type { ReactNode } from 'react';
import { withTimesSpelt } from './time.tsx';

interface Props {
  readonly main: ReactNode;
  readonly note: ReactNode;
  readonly title?: string;
  /** Whether the main line is a name, which stands out. */
  readonly isName?: boolean;
}

/** A line of text over a fainter one. */
export function Stacked({ main, note, title, isName }: Props): ReactNode {
  return (
    <span className="stacked" title={title}>
      <span className={isName ? 'name' : undefined}>{main}</span>
      <span className="muted">{note}</span>
    </span>
  );
}

/** Some of the API's sentences, over both lines of a table's row. */
export function TwoLines({ text }: { text: string }): ReactNode {
  const spelt = withTimesSpelt(text);
  return (
    <span className="two-lines" title={spelt}>
      {spelt}
    </span>
  );
}
