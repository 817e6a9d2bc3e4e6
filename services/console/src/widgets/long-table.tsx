import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useCallback, useEffect, useLayoutEffect, useRef } from 'react';
import { Scroller } from './scroller.tsx';
import { useScrollMemory } from './use-scroll-memory.ts';

/** As in the style sheet. */
const ROW_PX = 48;
const OVERSCAN = 12;

export interface Column<Row> {
  readonly header: string;
  /** The style sheet gives each a width, and drops `optional` ones on a phone. */
  readonly className?: string;
  readonly cell: (row: Row) => ReactNode;
}

interface Props<Row> {
  readonly label: string;
  /** The style sheet has the heights `short`, which is the default, and `tall`. */
  readonly className?: string;
  readonly rows: readonly Row[];
  readonly keyOf: (row: Row) => string | number;
  readonly columns: readonly Column<Row>[];
  /** The index of a row to mark, and to keep in view. */
  readonly current?: number;
  readonly onNearEnd?: (() => void) | undefined;
}

/** A table of any length. Only the rows in view are in the document. */
export function LongTable<Row>(props: Props<Row>): ReactNode {
  const { label, className = 'short', rows, keyOf, columns, current, onNearEnd } = props;
  const scroller = useRef<HTMLElement>(null);
  const getScrollElement = useCallback(() => scroller.current, []);
  useScrollMemory(label, getScrollElement);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement,
    estimateSize: () => ROW_PX,
    overscan: OVERSCAN,
    scrollPaddingEnd: ROW_PX,
  });
  const items = virtualizer.getVirtualItems();
  const [first, last] = [items[0]?.index ?? 0, items.at(-1)?.index ?? -1];

  useEffect(() => {
    if (last >= rows.length - 1) onNearEnd?.();
  });
  useEffect(() => {
    if (current !== undefined) virtualizer.scrollToIndex(current);
  }, [current, virtualizer]);

  // Rows that come in above must not move what somebody is reading.
  const before = useRef(rows);
  useLayoutEffect(() => {
    const [element, old] = [scroller.current, before.current];
    before.current = rows;
    const top = Math.floor((element?.scrollTop ?? 0) / ROW_PX);
    const anchor = old[top];
    if (!element || top === 0 || anchor === undefined || old === rows) return;
    const key = keyOf(anchor);
    const now = rows.findIndex((row) => keyOf(row) === key);
    if (now > top) element.scrollTop += (now - top) * ROW_PX;
  }, [rows, keyOf]);

  return (
    <Scroller ref={scroller} label={label} className={`long-table ${className}`}>
      <div style={{ paddingTop: first * ROW_PX, paddingBottom: (rows.length - 1 - last) * ROW_PX }}>
        <table aria-rowcount={rows.length + 1}>
          <thead>
            <tr>
              {columns.map(({ header, className }) => (
                <th key={header} scope="col" className={className}>
                  {header}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(first, last + 1).map((row, index) => (
              <tr
                key={keyOf(row)}
                aria-rowindex={first + index + 2}
                aria-current={first + index === current || undefined}
              >
                {columns.map(({ header, className, cell }) => (
                  <td key={header} className={className}>
                    {cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Scroller>
  );
}
