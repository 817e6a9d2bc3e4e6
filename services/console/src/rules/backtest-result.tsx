import type { DeletionItem } from '@sexton/queries';
import { labelOf, labelOfReason } from '@sexton/state/labels';
import type { BacktestItem, BacktestReport } from '@sexton/verify';
import type { ReactNode } from 'react';
import { mergeGaps } from '../timeline/merge-gaps.ts';
import { Choice } from '../widgets/choice.tsx';
import { uidOf } from '../widgets/deletion-columns.tsx';
import { type Column, LongTable } from '../widgets/long-table.tsx';
import { Limits, Note } from '../widgets/notes.tsx';
import { objectColumn } from '../widgets/object-name.tsx';
import { Stacked } from '../widgets/stacked.tsx';
import { Time } from '../widgets/time.tsx';
import { useQueryString } from '../widgets/use-query-string.ts';
import { counted, describeKinds, formatCount } from '../widgets/words.ts';

const LISTS = {
  items: 'Would delete',
  held: 'Would hold',
  pending: 'Would delete soon',
  spared: 'Would spare',
};
type List = keyof typeof LISTS;

const MAX_GAPS = 3;

/** What a rule would have spared is a real deletion, and has no simulated one. */
const COLUMNS: readonly Column<BacktestItem | DeletionItem>[] = [
  objectColumn(),
  { header: 'In the backtest', cell: (item) => ('actual' in item ? <Simulated {...item} /> : 'Not deleted') },
  {
    header: 'What really happened',
    cell: (item) =>
      'actual' in item ? <Actual {...item.actual} changes={item.changesAfter.count} /> : <Actual {...item} />,
  },
];

function Simulated({ reason, detail, at, blastRadius }: BacktestItem): ReactNode {
  const taken = blastRadius?.count ? `, with ${describeKinds(blastRadius.kinds)}` : '';
  return <Stacked title={detail} main={labelOfReason(reason) + taken} note={<Time at={at} inline />} />;
}

function Actual({ state, rule, at, changes = 0 }: BacktestItem['actual'] & { changes?: number }): ReactNode {
  const main = [
    state === 'alive' ? 'still exists' : labelOf(state),
    rule && state !== 'observed' && `under ${rule}`,
    changes > 0 && `changed ${counted(changes, 'time')} later`,
  ]
    .filter(Boolean)
    .join(', ');
  return <Stacked title={main} main={main} note={at && <Time at={at} inline />} />;
}

export function BacktestResult({ report }: { report: BacktestReport }): ReactNode {
  const [query, change] = useQueryString();
  const lists = Object.keys(LISTS) as List[];
  const filled = lists.filter((each) => report[each].length > 0);
  const list = filled.find((each) => each === query.list) ?? filled[0];
  const inUse = report.items.filter(({ changesAfter }) => changesAfter.count > 0).length;
  const referred = report.items.filter(({ referrerCount }) => referrerCount > 0).length;
  const gaps = mergeGaps(report.gaps);
  return (
    <>
      <p role="status">
        From <Time at={report.from} inline /> to <Time at={report.to} inline />, it would have deleted{' '}
        <strong>{counted(report.items.length, 'object')}</strong>.
      </p>
      {inUse > 0 && (
        <Note tone="held">{counted(inUse, 'object')} changed after that, and so may have been in use.</Note>
      )}
      {referred > 0 && (
        <Note tone="held">Something still referred to {counted(referred, 'object')} of these.</Note>
      )}
      {gaps.slice(-MAX_GAPS).map(({ from, to, message }) => (
        <Note key={from} tone="held">
          {message} From <Time at={from} inline /> to <Time at={to} inline />, the log cannot say what it
          would have done.
        </Note>
      ))}
      {gaps.length > MAX_GAPS && (
        <Note tone="held">The log has {counted(gaps.length - MAX_GAPS, 'earlier gap')} too.</Note>
      )}
      {list && (
        <>
          <Choice
            label="List"
            options={Object.fromEntries(
              filled.map((each) => [each, `${LISTS[each]} ${formatCount(report[each].length)}`]),
            )}
            value={list}
            onChoose={(each) => change({ list: each }, true)}
          />
          <LongTable key={list} label={LISTS[list]} rows={report[list]} keyOf={uidOf} columns={COLUMNS} />
        </>
      )}
      <Limits unseen={report.unseen} />
    </>
  );
}
