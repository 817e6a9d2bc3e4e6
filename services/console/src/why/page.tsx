import type { Why } from '@sexton/queries';
import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useAnswer } from '../api/use-answer.ts';
import { ApproveOne } from '../held/approve.tsx';
import { LookUp, useNamedObject } from '../widgets/look-up.tsx';
import { Limits } from '../widgets/notes.tsx';
import { pathOf } from '../widgets/object-name.tsx';
import { Card, PageHead } from '../widgets/page.tsx';
import { withTimesSpelt } from '../widgets/time.tsx';
import { Blockers } from './blockers.tsx';
import { Bodies } from './bodies.tsx';
import { Chain } from './chain.tsx';
import { Evidence } from './evidence.tsx';
import { Mechanism } from './mechanism.tsx';
import { Particulars } from './particulars.tsx';
import { Replay } from './replay.tsx';
import './why.css';

export function WhyPage(): ReactNode {
  const named = useNamedObject();
  const answer = useAnswer('why', named, { enabled: named.object !== '' });
  return (
    <>
      {!answer.data && <PageHead title="Why">Ask why an object is gone, or why it is still there.</PageHead>}
      <LookUp page="why" answer={answer}>
        {(why) => <Story key={why.uid} why={why} />}
      </LookUp>
    </>
  );
}

function Story({ why }: { why: Why }): ReactNode {
  const summary = withTimesSpelt(why.summary);
  const [, headline = summary, rest] = /^(.*?\.) (.*)$/s.exec(summary) ?? [];
  return (
    <>
      <PageHead
        title={headline}
        aside={
          <>
            {why.state === 'held' && <ApproveOne uid={why.uid} />}
            <Link className="button" to={pathOf('time-travel', why.uid)}>
              <History /> Step through it
            </Link>
          </>
        }
      >
        {rest}
      </PageHead>
      <Limits unseen={why.unseen.filter(({ code }) => code !== 'kinds')} />
      {(why.causes.length > 0 || why.actor || why.state !== 'alive') && (
        <Card title="What led to it">
          <Chain why={why} />
        </Card>
      )}
      <div className="columns">
        <div className="pile">
          <Blockers why={why} />
          <Mechanism why={why} />
          <Evidence why={why} />
          <Bodies why={why} />
        </div>
        <div className="pile">
          <Particulars why={why} />
          <Replay why={why} />
        </div>
      </div>
    </>
  );
}
