import type { ScanItem } from '@sexton/queries';
import type { ReactNode } from 'react';
import { uidOf } from '../widgets/deletion-columns.tsx';
import { DETAILS_COLUMN } from '../widgets/details.tsx';
import { describeElapsed } from '../widgets/elapsed.ts';
import { type Column, LongTable } from '../widgets/long-table.tsx';
import { objectColumn } from '../widgets/object-name.tsx';
import { Stacked } from '../widgets/stacked.tsx';
import { useNow } from '../widgets/use-now.ts';
import { DraftLink } from './draft-link.tsx';
import { CONFIDENCES, evidenceOf, FINDINGS, formatBytes } from './wording.ts';

const COLUMNS: readonly Column<ScanItem>[] = [
  objectColumn(),
  {
    header: 'Finding',
    className: 'finding',
    cell: ({ finding, confidence }) => (
      <Stacked
        main={FINDINGS[finding].label}
        title={CONFIDENCES[confidence].meaning}
        note={
          <span className="confidence" data-tone={CONFIDENCES[confidence].tone}>
            {confidence} <span className="optional">confidence</span>
          </span>
        }
      />
    ),
  },
  {
    header: 'Evidence',
    className: 'optional',
    cell: (item) => <span className="two-lines">{evidenceOf(item)}</span>,
  },
  { header: 'Age', className: 'age roomy', cell: (item) => <Age {...item} /> },
  {
    header: 'Storage',
    className: 'storage roomy',
    cell: ({ storageBytes }) => storageBytes !== null && formatBytes(storageBytes),
  },
  { header: 'Rule', className: 'draft', cell: (item) => <DraftLink item={item} className="button" /> },
  DETAILS_COLUMN,
];

export function LeftoversTable({ items }: { items: readonly ScanItem[] }): ReactNode {
  return <LongTable label="Leftovers" className="leftovers" rows={items} keyOf={uidOf} columns={COLUMNS} />;
}

function Age({ unusedSince, createdAt }: ScanItem): ReactNode {
  const now = useNow();
  return (
    <Stacked
      main={createdAt && describeElapsed(createdAt, now)}
      note={unusedSince && `unused for ${describeElapsed(unusedSince, now)}`}
    />
  );
}
