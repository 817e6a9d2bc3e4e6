import { ChevronDown, ChevronRight } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { Reason } from '../widgets/deletion-columns.tsx';
import { type Column, LongTable } from '../widgets/long-table.tsx';
import { describeObject, ObjectName } from '../widgets/object-name.tsx';
import { Stacked } from '../widgets/stacked.tsx';
import { STATES, State } from '../widgets/state.tsx';
import { Time } from '../widgets/time.tsx';
import { useQueryString } from '../widgets/use-query-string.ts';
import { counted, describeKinds, formatCount } from '../widgets/words.ts';
import { type Cascade, type CascadeRow, type Item, type Row, toCascades, toRows } from './cascades.ts';

const keyOf = ({ key }: Row): string => key;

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
          <Reason item={withCause(row.item)} />
        ),
    },
    {
      header: 'When',
      className: 'when',
      cell: (row) => <Time at={(row.type === 'cascade' ? row.cascade.members[0] : row.item).at} />,
    },
  ];
  return <LongTable label="Deletions" className="tall" {...{ rows, keyOf, columns, onNearEnd }} />;
}

/** That the watch reported it says less than what took it. */
function withCause(item: Item): Item {
  const [cause] = item.causes ?? [];
  return cause && item.state === 'observed'
    ? { ...item, detail: `It went after ${describeObject(cause)}.` }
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
      note={others.map((state) => `${formatCount(states[state] ?? 0)} ${state}`).join(', ')}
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
