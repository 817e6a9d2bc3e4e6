import type { ReactNode } from 'react';

/** A line of text over a fainter one. */
export function Stacked({
  main,
  note,
  title,
}: {
  main: ReactNode;
  note: ReactNode;
  title?: string;
}): ReactNode {
  return (
    <span className="stacked" title={title}>
      <span>{main}</span>
      <span className="muted">{note}</span>
    </span>
  );
}
