import type { Status } from '@sexton/queries';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { countOpen } from '../widgets/counts.ts';
import { formatCount } from '../widgets/words.ts';

const FIGURES = [
  ['held', 'Held', 'by a guard'],
  ['failing', 'Failing', 'and being retried'],
  ['terminating', 'Terminating', 'and not yet gone'],
  ['pending', 'Pending', 'in grace, or due'],
  ['dry-run', 'Would be deleted', 'by a dry run'],
] as const;

/** How many objects are in each state that is not final. */
export function Figures({ status }: { status: Status }): ReactNode {
  return (
    <ul className="figures">
      {FIGURES.map(([state, label, gloss]) => {
        const count = countOpen(status, state);
        return (
          <li key={state}>
            <Link
              className="card"
              data-tone={count > 0 ? state : 'plain'}
              to={state === 'held' ? '/held' : `/deletions?state=${state}`}
            >
              <b>{formatCount(count)}</b>
              <span>
                {label} <span className="muted">{gloss}</span>
              </span>
            </Link>
          </li>
        );
      })}
    </ul>
  );
}
