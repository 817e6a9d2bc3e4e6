import type { Why } from '@sexton/queries';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pathOf } from '../widgets/object-name.tsx';
import { Card } from '../widgets/page.tsx';
import { withTimesSpelt } from '../widgets/time.tsx';
import { When } from '../widgets/when.tsx';

export function Evidence({ why: { uid, evidence, evidenceTruncated } }: { why: Why }): ReactNode {
  return (
    <Card title="Evidence">
      {evidenceTruncated && (
        <p className="muted small">Earlier decisions and attempts are left out. Time travel has them.</p>
      )}
      <ol className="evidence">
        {evidence.map(({ position, at, between, role, summary, process, build }) => (
          <li key={position} data-role={role}>
            <When at={at} between={between} precise />
            <span className="role">{role}</span>
            <span className="sentence">{withTimesSpelt(summary)}</span>
            <Link
              to={`${pathOf('time-travel', uid)}?at=${position}`}
              title={`Recorded by ${process}, build ${build}`}
            >
              #{position}
            </Link>
          </li>
        ))}
      </ol>
    </Card>
  );
}
