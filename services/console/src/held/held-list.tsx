import type { ObjectRef } from '@sexton/queries';
import { type ReactNode, useMemo, useState } from 'react';
import { uidOf } from '../widgets/deletion-columns.tsx';
import { type Column, LongTable } from '../widgets/long-table.tsx';
import { describeObject, objectColumn } from '../widgets/object-name.tsx';
import { formatCount } from '../widgets/words.ts';

/** As many as show with no scrolling. */
const SEARCH_ABOVE = 8;

const { compare } = new Intl.Collator('en', { numeric: true });

interface Props<Row> {
  readonly label: string;
  readonly rows: readonly Row[];
  /** Those after the object's own. */
  readonly columns: readonly Column<Row>[];
  /** A dialog has no links, as following one would close it. */
  readonly isInDialog?: boolean | undefined;
}

/** Held objects by namespace, kind and name. A long list can be searched. */
export function HeldList<Row extends ObjectRef & { uid: string }>(props: Props<Row>): ReactNode {
  const { label, rows, columns, isInDialog } = props;
  const [typed, setTyped] = useState('');
  const isSearchable = rows.length > SEARCH_ABOVE && !isInDialog;
  const sorted = useMemo(
    () =>
      rows.toSorted(
        (a, b) => compare(a.namespace, b.namespace) || compare(a.kind, b.kind) || compare(a.name, b.name),
      ),
    [rows],
  );
  const words = isSearchable ? (typed.toLowerCase().match(/\S+/g) ?? []) : [];
  const found = sorted.filter((row) =>
    words.every((word) => describeObject(row).toLowerCase().includes(word)),
  );
  return (
    <>
      {isSearchable && (
        <div className="row">
          <input
            type="search"
            className="narrow"
            aria-label={`Search: ${label}`}
            placeholder="Search by kind, namespace or name"
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
          <span className="muted" role="status">
            {words.length > 0 &&
              `${formatCount(found.length)} of ${formatCount(rows.length)} match. A search does not narrow an approval.`}
          </span>
        </div>
      )}
      <LongTable
        label={label}
        rows={found}
        keyOf={uidOf}
        columns={[objectColumn(isInDialog ? null : 'why'), ...columns]}
      />
    </>
  );
}
