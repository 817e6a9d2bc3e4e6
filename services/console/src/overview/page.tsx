import type { Status } from '@sexton/queries';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { useAnswer } from '../api/use-answer.ts';
import { useStatus } from '../api/use-status.ts';
import { Chart } from '../timeline/chart.tsx';
import { Answer } from '../widgets/answer.tsx';
import { Choice, PERIODS } from '../widgets/choice.tsx';
import { Limits } from '../widgets/notes.tsx';
import { Card, Facts } from '../widgets/page.tsx';
import { Time } from '../widgets/time.tsx';
import { useQueryString } from '../widgets/use-query-string.ts';
import { counted, formatCount } from '../widgets/words.ts';
import { Attention } from './attention.tsx';
import { BlindKinds } from './blind-kinds.tsx';
import { Figures } from './figures.tsx';
import { Health } from './health.tsx';
import './overview.css';

export function Overview(): ReactNode {
  const { status } = useStatus();
  return (
    status && (
      <>
        <title>Overview · Sexton</title>
        <Health status={status} />
        <BlindKinds status={status} />
        <Figures status={status} />
        <OverTime />
        <Attention status={status} />
        <Record {...status} />
      </>
    )
  );
}

function OverTime(): ReactNode {
  const [{ period = '24h' }, change] = useQueryString();
  const since = period === 'all' ? undefined : period;
  const [navigate, answer] = [useNavigate(), useAnswer('timeline', { since }, { keepsLast: true })];
  const show = (filter: Record<string, string>): unknown =>
    navigate(`/deletions?${new URLSearchParams(filter)}`);
  return (
    <Card
      title="Deletions over time"
      aside={
        <Choice
          label="Period"
          options={PERIODS}
          value={since ?? ''}
          onChoose={(chosen) => change({ period: chosen || 'all' })}
        />
      }
    >
      <Answer to={answer}>
        {(timeline) => (
          <>
            <Chart
              timeline={timeline}
              height={190}
              onBrush={(since, until) => show({ since, until })}
              onState={(state) => show({ ...(since && { since }), state })}
            />
            <Limits
              unseen={timeline.unseen.filter(({ code }) => ['pruned', 'kinds', 'namespaces'].includes(code))}
            />
          </>
        )}
      </Answer>
    </Card>
  );
}

function Record({ cluster, leaders, lag, position, headHash, pruned }: Status): ReactNode {
  const leader = (role: string): ReactNode => {
    const { state = 'never started', process } = leaders.find((each) => each.role === role) ?? {};
    return (
      <>
        {state} <span className="muted">{process && `in ${process}`}</span>
      </>
    );
  };
  return (
    <Card title="The record">
      <Facts
        facts={{
          Cluster: cluster?.server ?? 'None has been recorded yet.',
          Restored: cluster && cluster.epoch > 1 && <Time at={cluster.epochAt} inline />,
          Watcher: leader('watcher'),
          Planner: leader('planner'),
          Lag: counted(lag.planner, 'record'),
          Head: `#${formatCount(position)}`,
          Hash: <code>{headHash}</code>,
          'Pruned up to': pruned && <Time at={pruned.at} inline />,
        }}
      />
    </Card>
  );
}
