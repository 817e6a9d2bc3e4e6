import type { ChangeItem, FieldChange, ObjectRef } from '@sexton/queries';
import type { ReactNode } from 'react';
import { DETAILS_COLUMN } from '../widgets/details.tsx';
import { groupBy } from '../widgets/group-by.ts';
import { type Column, LongTable } from '../widgets/long-table.tsx';
import { describeObject, ObjectName } from '../widgets/object-name.tsx';
import { Stacked } from '../widgets/stacked.tsx';
import { Time } from '../widgets/time.tsx';
import { counted } from '../widgets/words.ts';
import { Values } from './fields.tsx';

const TONES = { created: 'good', updated: 'deleted', deleted: 'bad' };

/** A row with no item is a top owner that is listed only for what it owns. */
interface Row {
  readonly object: ObjectRef;
  readonly item?: ChangeItem;
}

const keyOf = (object: ObjectRef): string => object.uid ?? describeObject(object);
const rowKeyOf = ({ object }: Row): string => keyOf(object);

function rowsOf(items: readonly ChangeItem[]): Row[] {
  return [...groupBy(items, (item) => keyOf(item.topOwner ?? item)).values()].flatMap((family) => [
    ...(family[0].topOwner ? [{ object: family[0].topOwner }] : []),
    ...family.map((item) => ({ object: item, item })),
  ]);
}

const COLUMNS: readonly Column<Row>[] = [
  {
    header: 'Object',
    className: 'object',
    cell: ({ object, item }) => (
      <div className={item?.topOwner ? 'owned' : undefined}>
        <ObjectName object={object} />
      </div>
    ),
  },
  {
    header: 'Change',
    className: 'sort',
    cell: ({ item }) =>
      item ? <ChangeBadge change={item.change} /> : <span className="muted small">top owner</span>,
  },
  { header: 'Fields and managers', className: 'optional', cell: ({ item }) => item && <Summary {...item} /> },
  { header: 'When', className: 'when optional', cell: ({ item }) => item && <Time at={item.at} /> },
  { ...DETAILS_COLUMN, cell: ({ item }) => item && DETAILS_COLUMN.cell(item) },
];

export function ChangeTable({ items }: { items: readonly ChangeItem[] }): ReactNode {
  return (
    <LongTable label="Changes" className="past" rows={rowsOf(items)} keyOf={rowKeyOf} columns={COLUMNS} />
  );
}

export function ChangeBadge({ change }: Pick<ChangeItem, 'change'>): ReactNode {
  return (
    <span className="badge" data-tone={TONES[change]}>
      {change}
    </span>
  );
}

const isMetadata = ({ path }: FieldChange): number => Number(path.startsWith('metadata.'));

/** There is room for one field, and what a controller notes in the metadata says the least. */
function Summary({ fields, managers }: ChangeItem): ReactNode {
  const [first, ...others] = fields.toSorted((a, b) => isMetadata(a) - isMetadata(b));
  const by = managers.length > 0 && `by ${managers.join(', ')}`;
  if (!first) return <span className="muted small">{by}</span>;
  const more =
    others.length > 0 &&
    `${counted(others.length, 'more field')}: ${others.map(({ path }) => path).join(', ')}`;
  return (
    <Stacked
      main={
        <>
          <code>{first.path}</code> <Values {...first} />
        </>
      }
      note={[by, more].filter(Boolean).join(' · ')}
    />
  );
}
