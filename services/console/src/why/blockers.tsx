import type { Why } from '@sexton/queries';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { describeObject } from '../widgets/object-name.tsx';
import { Card } from '../widgets/page.tsx';
import { withTimesSpelt } from '../widgets/time.tsx';
import { formatCount } from '../widgets/words.ts';
import { Relative } from './relative.tsx';

const MAX_SHOWN = 5;

/** What a terminating object waits for in the end. The Stuck page has the whole chains, and what to do. */
export function Blockers({ why: { uid, blockers } }: { why: Why }): ReactNode {
  if (blockers.length === 0) return null;
  return (
    <Card title="What keeps it from going" aside={<Link to="/stuck">See what to do, in Stuck</Link>}>
      <ul className="blockers">
        {blockers.slice(0, MAX_SHOWN).map((blocker) => (
          <li key={JSON.stringify(blocker)}>
            {blocker.uid !== uid && (
              <div>
                <Relative object={blocker} />
                {blocker.via.length > 0 && (
                  <span className="muted">through {blocker.via.map(describeObject).join(', ')}</span>
                )}
              </div>
            )}
            {withTimesSpelt(blocker.detail)}
          </li>
        ))}
        {blockers.length > MAX_SHOWN && (
          <li className="muted">And {formatCount(blockers.length - MAX_SHOWN)} more.</li>
        )}
      </ul>
    </Card>
  );
}
