import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { formatCount } from './words.ts';

/** Ends a list that was cut short, and leads to the whole of it. */
export function More({ count, to }: { count: number; to: string }): ReactNode {
  return (
    count > 0 && (
      <p>
        <Link to={to}>{formatCount(count)} more</Link>
      </p>
    )
  );
}
