import type { DeletionItem } from '@sexton/queries';
import { labelOfReason } from '@sexton/state/labels';
import type { ReactNode } from 'react';
import { type Column, LongTable } from './long-table.tsx';
import { objectColumn } from './object-name.tsx';
import { Stacked } from './stacked.tsx';
import { State } from './state.tsx';
import { Time, withTimesSpelt } from './time.tsx';

export function Reason({ item: { rule, reason, detail } }: { item: DeletionItem }): ReactNode {
  return (
    <Stacked
      main={withTimesSpelt(detail)}
      note={labelOfReason(reason) + (rule ? ` · ${rule}` : '')}
      title={detail}
    />
  );
}

export const DELETION_COLUMNS: readonly Column<DeletionItem>[] = [
  objectColumn(),
  { header: 'State', className: 'state', cell: ({ state }) => <State state={state} /> },
  { header: 'Reason', className: 'optional', cell: (item) => <Reason item={item} /> },
  { header: 'When', className: 'when', cell: ({ at }) => <Time at={at} /> },
];

export function DeletionList({ label, items }: { label: string; items: readonly DeletionItem[] }): ReactNode {
  return <LongTable label={label} rows={items} keyOf={uidOf} columns={DELETION_COLUMNS} />;
}

export function uidOf({ uid }: { uid: string }): string {
  return uid;
}
