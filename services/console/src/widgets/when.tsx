import type { Between } from '@sexton/queries';
import type { ReactNode } from 'react';
import { spell, Time, withTimesSpelt } from './time.tsx';
import './when.css';

interface Props {
  readonly at: string;
  /** For what Sexton learnt of late. `at` is then only when it did. */
  readonly between: Between | null | undefined;
  readonly precise?: boolean;
  readonly inline?: boolean;
}

/** When something happened: its time, or the bounds of the gap in which it fell. */
export function When({ between, ...time }: Props): ReactNode {
  if (!between) return <Time {...time} />;
  const { from, to } = between;
  const bounds = withTimesSpelt(from ? `between ${from} and ${to}` : `before ${to}`);
  if (time.inline) return <span>Some time {bounds}, in a gap in the record</span>;
  return (
    <span className="between" title={`It happened in a gap in the record, ${bounds}.`}>
      {from && (
        <span>
          <span className="muted">after</span> <time dateTime={from}>{spell(from)[0]}</time>{' '}
        </span>
      )}
      <span>
        <span className="muted">by</span> <time dateTime={to}>{spell(to)[0]}</time>
      </span>
    </span>
  );
}
