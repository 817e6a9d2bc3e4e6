import type { Cause } from '@sexton/queries';
import { labelOf } from '@sexton/state/labels';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { Reason } from '../widgets/deletion-columns.tsx';
import { type Column, LongTable } from '../widgets/long-table.tsx';
import { describeObject, ObjectName } from '../widgets/object-name.tsx';
import { Stacked } from '../widgets/stacked.tsx';
import { STATES, State } from '../widgets/state.tsx';
import { useQueryString } from '../widgets/use-query-string.ts';
import { When } from '../widgets/when.tsx';
import { counted, describeKinds, formatCount } from '../widgets/words.ts';
import { type Cascade, type CascadeRow, type Item, type Row, toCascades, toRows } from './cascades.ts';

const keyOf = ({ key }: Row): string => key;

const WENT: Readonly<Record<Cause['link'], (cause: string) => string>> = {
  trigger: (cause) => `It went after ${cause}.`,
  owner: (cause) => `It went after ${cause}.`,
  'foreground-owner': (cause) => `It went first, while ${cause} waited for it.`,
  namespace: (cause) => `It went while ${cause} was being deleted.`,
  crd: (cause) => `It went while ${cause} was being deleted.`,
};

interface Props {
  readonly items: readonly Item[];
  /** Whether there are pages yet to be read, and so perhaps more of any cascade. */
  readonly hasMore: boolean;
  readonly onNearEnd: () => void;
}

export function DeletionsTable({ items, hasMore, onNearEnd }: Props): ReactNode {
  const [{ open = '' }, change] = useQueryString();
  const cascades = useMemo(() => toCascades(items), [items]);
  const rows = useMemo(() => toRows(cascades, open.split(',')), [cascades, open]);
  const toggle = (id: string): void => {
    const ids = new Set(open.split(',').filter(Boolean));
    change({ open: [...(ids.delete(id) ? ids : ids.add(id))].join(',') }, true);
  };
  const columns: Column<Row>[] = [
    {
      header: 'Object',
      className: 'object',
      cell: (row) => (
        <div className="branch" data-type={row.type}>
          {row.type === 'cascade' ? (
            <Root {...row} onToggle={() => toggle(row.cascade.id)} />
          ) : (
            <ObjectName object={row.item} />
          )}
        </div>
      ),
    },
    {
      header: 'State',
      className: 'state',
      cell: (row) =>
        row.type === 'cascade' ? <States states={row.cascade.states} /> : <State state={row.item.state} />,
    },
    {
      header: 'Reason',
      className: 'optional',
      cell: (row) =>
        row.type === 'cascade' ? (
          <Extent cascade={row.cascade} hasMore={hasMore} />
        ) : (
          <Reason item={withCause(row.item, row.hasWaited)} />
        ),
    },
    {
      header: 'When',
      className: 'when',
      cell: (row) => {
        const { at, between } = row.type === 'cascade' ? row.cascade.members[0] : row.item;
        return <When at={at} between={between} />;
      },
    },
  ];
  return <LongTable label="Deletions" className="tall" {...{ rows, keyOf, columns, onNearEnd }} />;
}

/** That the watch reported it says less than what took it. */
function withCause(item: Item, hasWaited: boolean): Item {
  const [cause] = item.causes ?? [];
  if (item.state !== 'observed') return item;
  if (cause) return { ...item, detail: WENT[cause.link](describeObject(cause)) };
  return hasWaited
    ? { ...item, detail: 'Its deletion began first, and it waited for the others to go.' }
    : item;
}

function Root({ cascade, isOpen, onToggle }: CascadeRow & { onToggle: () => void }): ReactNode {
  const { root, teardown, members } = cascade;
  const name = teardown ? `the teardown #${teardown}` : describeObject(root);
  return (
    <>
      <button
        type="button"
        className="icon"
        aria-expanded={isOpen}
        aria-label={`The cascade from ${name}`}
        onClick={onToggle}
      >
        {isOpen ? <ChevronDown /> : <ChevronRight />}
      </button>
      {teardown ? <span className="name">Teardown #{teardown}</span> : <ObjectName object={root} />}
      <span className="tally">{formatCount(members.length)}</span>
    </>
  );
}

/** The one that most needs a person, and how many are in others. */
function States({ states }: { states: Cascade['states'] }): ReactNode {
  const [first = '', ...others] = Object.keys(STATES)
    .filter((state) => states[state])
    .reverse();
  return (
    <Stacked
      main={<State state={first}>{others.length > 0 && `${formatCount(states[first] ?? 0)} `}</State>}
      note={others.map((state) => `${formatCount(states[state] ?? 0)} ${labelOf(state)}`).join(', ')}
    />
  );
}

function Extent({ cascade, hasMore }: { cascade: Cascade; hasMore: boolean }): ReactNode {
  const size = `${cascade.teardown ? 'A teardown' : 'A cascade'} of ${counted(cascade.members.length, 'object')}`;
  return (
    <Stacked
      main={`${size}${hasMore ? ', among those read so far' : ''}.`}
      note={describeKinds(cascade.kinds)}
    />
  );
}
