import type { DeletionItem } from '@sexton/queries';
import type { BacktestItem, BacktestReport } from '@sexton/verify';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { ask } from '../api/ask.ts';
import { mergeGaps } from '../timeline/merge-gaps.ts';
import { Failure, Loading } from '../widgets/answer.tsx';
import { Choice, PERIODS } from '../widgets/choice.tsx';
import { uidOf } from '../widgets/deletion-columns.tsx';
import { type Column, LongTable } from '../widgets/long-table.tsx';
import { Empty, Limits, Note } from '../widgets/notes.tsx';
import { objectColumn } from '../widgets/object-name.tsx';
import { Card } from '../widgets/page.tsx';
import { Stacked } from '../widgets/stacked.tsx';
import { Time } from '../widgets/time.tsx';
import { counted, describeKinds, formatCount } from '../widgets/words.ts';

const LISTS = { items: 'Would delete', held: 'Would hold', pending: 'Pending', spared: 'Would spare' };
type List = keyof typeof LISTS;

const COLUMNS: readonly Column<DeletionItem & Partial<BacktestItem>>[] = [
  objectColumn(),
  {
    header: 'What really happened',
    cell: ({ state, reason, detail, actual, changesAfter, blastRadius }) => (
      <Stacked
        title={detail}
        main={`${actual?.state ?? state}${changesAfter?.count ? `, and changed ${counted(changesAfter.count, 'time')} later` : ''}`}
        note={blastRadius?.count ? `${reason} · with ${describeKinds(blastRadius.kinds)}` : reason}
      />
    ),
  },
  { header: 'When', className: 'when optional', cell: ({ at }) => <Time at={at} /> },
];

export function Backtest({ text, isValid }: { text: string; isValid: boolean }): ReactNode {
  const [since, setSince] = useState('7d');
  const run = useMutation({
    mutationFn: (input: { text: string; since: string }) =>
      ask('backtest', { files: [{ file: 'draft', text: input.text }], since: input.since || undefined }),
  });
  const isOutdated = run.variables?.text !== text || run.variables.since !== since;
  return (
    <Card
      title="Backtest"
      aside={
        <>
          <Choice
            label="As if it took effect this long ago"
            options={PERIODS}
            value={since}
            onChoose={setSince}
          />
          <button
            type="button"
            className="primary"
            disabled={!isValid}
            onClick={() => run.isPending || run.mutate({ text, since })}
          >
            Backtest
          </button>
        </>
      }
    >
      {run.isIdle && (
        <Empty title="What would it have deleted?">
          A backtest runs the rule over the log, as if it had been enforced.
        </Empty>
      )}
      {run.isPending && <Loading>Running the rule over the log. A long one takes minutes…</Loading>}
      {run.error && <Failure error={run.error} />}
      {run.data && isOutdated && (
        <Note tone="held">This is of an earlier draft or period. Backtest again.</Note>
      )}
      {run.data && (
        <div className="pile" data-stale={isOutdated || undefined}>
          <Result report={run.data} />
        </div>
      )}
    </Card>
  );
}

function Result({ report }: { report: BacktestReport }): ReactNode {
  const lists = Object.keys(LISTS) as List[];
  const [list, setList] = useState(lists.find((each) => report[each].length > 0) ?? 'items');
  const inUse = report.items.filter(({ changesAfter }) => changesAfter.count > 0).length;
  return (
    <>
      <p role="status">
        From <Time at={report.from} inline /> on, it would have deleted{' '}
        <strong>{counted(report.items.length, 'object')}</strong>.
      </p>
      {inUse > 0 && (
        <Note tone="held">{counted(inUse, 'object')} changed after that, and so may have been in use.</Note>
      )}
      {mergeGaps(report.gaps)
        .slice(-3)
        .map(({ from, to, message }) => (
          <Note key={from} tone="held">
            {message} From <Time at={from} inline /> to <Time at={to} inline />, the log cannot say what it
            would have done.
          </Note>
        ))}
      <Choice
        label="List"
        options={Object.fromEntries(
          lists.map((each) => [each, `${LISTS[each]} ${formatCount(report[each].length)}`]),
        )}
        value={list}
        onChoose={(each) => setList(each as List)}
      />
      {report[list].length > 0 && (
        <LongTable key={list} label={LISTS[list]} rows={report[list]} keyOf={uidOf} columns={COLUMNS} />
      )}
      <Limits unseen={report.unseen} />
    </>
  );
}
