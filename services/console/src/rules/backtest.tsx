import type { BacktestReport } from '@sexton/verify';
import { type FetchQueryOptions, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { ask } from '../api/ask.ts';
import { queryClient } from '../api/use-answer.ts';
import { useStatus } from '../api/use-status.ts';
import { Failure, Loading } from '../widgets/answer.tsx';
import { Choice, PERIODS } from '../widgets/choice.tsx';
import { Empty, Note } from '../widgets/notes.tsx';
import { Card } from '../widgets/page.tsx';
import { useQueryString } from '../widgets/use-query-string.ts';
import { BacktestResult } from './backtest-result.tsx';

/** A report is kept this long after its page is left, so that Back finds it. */
const KEPT_MS = 3_600_000;

function backtestOf(text: string, since: string): FetchQueryOptions<BacktestReport> {
  return {
    queryKey: ['backtest', text, since],
    queryFn: () => ask('backtest', { files: [{ file: 'draft', text }], since: since || undefined }),
    gcTime: KEPT_MS,
    staleTime: 0,
  };
}

export function Backtest({ text, isValid }: { text: string; isValid: boolean }): ReactNode {
  const [[{ period = '7d' }, change], { mayViewAll }] = [useQueryString(), useStatus()];
  const since = period === 'all' ? '' : period;
  const [shown, setShown] = useState({ text, since });
  const run = useQuery({ ...backtestOf(shown.text, shown.since), enabled: false });
  const isOutdated = shown.text !== text || shown.since !== since;
  const start = (): void => {
    setShown({ text, since });
    void queryClient.prefetchQuery(backtestOf(text, since));
  };
  if (!mayViewAll)
    return (
      <Card title="Backtest">
        <Note>You may not run a backtest. It can name any object, so it takes the viewer role.</Note>
      </Card>
    );
  return (
    <Card
      title="Backtest"
      aside={
        <>
          <Choice
            label="As if it took effect this long ago"
            options={PERIODS}
            value={since}
            onChoose={(chosen) => change({ period: chosen || 'all' }, true)}
          />
          <button type="button" className="primary" disabled={!isValid} onClick={start}>
            Backtest
          </button>
        </>
      }
    >
      {run.isFetching ? (
        <Loading>Running the rule over the log. A long one takes minutes…</Loading>
      ) : run.error ? (
        <Failure error={run.error} />
      ) : run.data ? (
        <>
          {isOutdated && <Note tone="held">This is of an earlier draft or period. Backtest again.</Note>}
          <div className="pile" data-stale={isOutdated || undefined}>
            <BacktestResult report={run.data} />
          </div>
        </>
      ) : (
        <Empty title="What would it have deleted?">
          A backtest runs the rule over the log, as if it had been enforced.
        </Empty>
      )}
    </Card>
  );
}
