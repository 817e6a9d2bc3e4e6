import type { StuckItem } from '@sexton/queries';
import type { ReactNode } from 'react';
import { uidOf } from '../widgets/deletion-columns.tsx';
import { type Column, LongTable } from '../widgets/long-table.tsx';
import { describeObject, ObjectName } from '../widgets/object-name.tsx';
import { Stacked } from '../widgets/stacked.tsx';
import { Time } from '../widgets/time.tsx';
import { useQueryString } from '../widgets/use-query-string.ts';
import { REASONS } from './reasons.ts';

const COLUMNS: readonly Column<StuckItem>[] = [
  { header: 'Object', className: 'object', cell: (item) => <ObjectName object={item} maxLength={40} /> },
  { header: 'Blocker', className: 'optional', cell: (item) => <FirstBlocker {...item} /> },
  { header: 'Since', className: 'when', cell: ({ since }) => <Time at={since} /> },
  { header: 'Chain', className: 'show', cell: (item) => <Show item={item} /> },
];

/** Where there are too many chains to draw them all, this chooses the one that is drawn. */
export function ChainList({ items, chosen }: { items: readonly StuckItem[]; chosen: StuckItem }): ReactNode {
  return (
    <LongTable
      label="Stuck objects"
      className="stuck-list"
      rows={items}
      keyOf={uidOf}
      columns={COLUMNS}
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

function Show({ item }: { item: StuckItem }): ReactNode {
  const [, change] = useQueryString();
  return (
    <button
      type="button"
      className="link"
      aria-label={`Show the chain of ${describeObject(item)}`}
      onClick={() => change({ open: item.uid }, true)}
    >
      Show
    </button>
  );
}
