import type { StuckItem } from '@sexton/queries';
import type { ReactNode } from 'react';
import { uidOf } from '../widgets/deletion-columns.tsx';
import { type Column, LongTable } from '../widgets/long-table.tsx';
import { describeObject, objectColumn } from '../widgets/object-name.tsx';
import { Stacked } from '../widgets/stacked.tsx';
import { Time } from '../widgets/time.tsx';
import { REASONS } from './reasons.ts';

const COLUMNS: readonly Column<StuckItem>[] = [
  objectColumn(),
  { header: 'Blocker', className: 'optional', cell: (item) => <FirstBlocker {...item} /> },
  { header: 'Since', className: 'when', cell: ({ since }) => <Time at={since} /> },
];

interface Props {
  readonly items: readonly StuckItem[];
  readonly chosen: StuckItem;
  readonly onChoose: (item: StuckItem) => void;
}

/** Where there are too many chains to draw them all, this chooses the one that is drawn. */
export function ChainList({ items, chosen, onChoose }: Props): ReactNode {
  const show = (item: StuckItem): ReactNode => (
    <button
      type="button"
      className="link"
      aria-label={`Show the chain of ${describeObject(item)}`}
      onClick={() => onChoose(item)}
    >
      Show
    </button>
  );
  return (
    <LongTable
      label="Stuck objects"
      className="stuck-list"
      rows={items}
      keyOf={uidOf}
      columns={[...COLUMNS, { header: 'Chain', className: 'show', cell: show }]}
      current={items.indexOf(chosen)}
    />
  );
}

function FirstBlocker({ uid, blockers: [first, ...others], blockersTruncated }: StuckItem): ReactNode {
  if (!first) return <span className="muted">None is shown</span>;
  const subject = first.uid === uid ? first.finalizers.join(', ') : describeObject(first);
  const more = others.length > 0 ? `, and ${blockersTruncated ? 'over ' : ''}${others.length} more` : '';
  return <Stacked main={REASONS[first.reason]} note={subject + more} />;
}
