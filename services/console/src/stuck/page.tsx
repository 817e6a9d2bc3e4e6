import type { ReplyFrom } from '@sexton/protocol';
import type { StuckItem } from '@sexton/queries';
import { type ReactNode, useMemo, useRef } from 'react';
import { useAnswer } from '../api/use-answer.ts';
import { useStatus } from '../api/use-status.ts';
import { Answer } from '../widgets/answer.tsx';
import { BlindSpots, isRestricted } from '../widgets/blind-spots.tsx';
import { countIn } from '../widgets/counts.ts';
import { Select, TextField } from '../widgets/filter-fields.tsx';
import { Empty } from '../widgets/notes.tsx';
import { qualifiedKind } from '../widgets/object-name.tsx';
import { PageHead } from '../widgets/page.tsx';
import { useQueryString } from '../widgets/use-query-string.ts';
import { counted, formatCount } from '../widgets/words.ts';
import { ChainCard } from './chain-card.tsx';
import { ChainList } from './chain-list.tsx';
import { chainStarts, mentions } from './chains.ts';
import './stuck.css';

/** With more chains than this, they are listed, and one is drawn at a time. */
const MAX_DRAWN = 5;
const RENEW_MS = 5000;
const DEFAULT_WAIT = '1m';
const WAITS = [
  ['0s', 'Any time'],
  ['1m', 'Over a minute'],
  ['10m', 'Over 10 minutes'],
  ['1h', 'Over an hour'],
  ['24h', 'Over a day'],
] as const;

export function Stuck(): ReactNode {
  const [{ namespace, name, for: wait = DEFAULT_WAIT }, change] = useQueryString();
  const answer = useAnswer('stuck', { namespace, for: wait }, { everyMs: RENEW_MS, keepsLast: true });
  return (
    <>
      <PageHead title="Stuck">
        Objects that were deleted and have not gone, each followed to what blocks it in the end. Nothing here
        changes the cluster.
      </PageHead>
      <search className="card filter-fields">
        <TextField
          name="namespace"
          label="Namespace"
          hint="All"
          value={namespace}
          onType={(typed) => change({ namespace: typed }, true)}
        />
        <TextField
          name="name"
          label="Name contains"
          value={name}
          onType={(typed) => change({ name: typed }, true)}
        />
        <Select
          label="Terminating for"
          options={WAITS}
          value={wait}
          onChoose={(chosen) => change({ for: chosen === DEFAULT_WAIT ? undefined : chosen })}
        />
      </search>
      <Answer to={answer}>{(reply) => <Chains {...reply} />}</Answer>
    </>
  );
}

function Chains({ items, unseen }: ReplyFrom<'stuck'>): ReactNode {
  const [{ name = '', namespace, open }, change] = useQueryString();
  const cards = useRef<HTMLDivElement>(null);
  const terminating = countIn(useStatus().status?.open ?? [], ({ state }) => state === 'terminating');
  const allStarts = useMemo(() => chainStarts(items), [items]);
  const starts = allStarts.filter((item) => mentions(item, name));
  const chosen =
    starts.length > MAX_DRAWN ? (starts.find(({ uid }) => uid === open) ?? starts[0]) : undefined;
  const listedApart = (item: StuckItem): number =>
    qualifiedKind(item) === 'Namespace' ? allStarts.filter((each) => each.namespace === item.name).length : 0;
  const rest = namespace ? 0 : terminating - items.length;
  const onTheRest = `${rest > 0 ? `${formatCount(rest)} more are terminating. ` : ''}${namespace ? 'Others show once these are gone.' : 'Name a namespace to see others.'}`;

  return (
    <>
      <BlindSpots
        unseen={unseen.map((note) =>
          note.code === 'truncated' ? { ...note, message: `${note.message} ${onTheRest}` } : note,
        )}
      />
      {starts.length === 0 ? (
        <NoneStuck isRestricted={isRestricted(unseen)} />
      ) : (
        <p role="status">
          <strong>{counted(items.length, 'object is', 'objects are')} stuck</strong>, in{' '}
          {counted(allStarts.length, 'chain')}.{' '}
          {name && `${counted(starts.length, 'chain has', 'chains have')} that name. `}
          {starts.length > 1 && 'The oldest comes first.'}
        </p>
      )}
      {chosen && (
        <div className="card">
          <ChainList
            items={starts}
            chosen={chosen}
            onChoose={({ uid }) => {
              change({ open: uid }, true);
              // The Tab key would get there only after every row, and a phone may have it out of view.
              cards.current?.focus();
            }}
          />
        </div>
      )}
      <div ref={cards} className="pile chains" tabIndex={-1}>
        {(chosen ? [chosen] : starts).map((item) => (
          <ChainCard
            key={item.uid}
            item={item}
            listedApart={listedApart(item)}
            isRestricted={isRestricted(unseen)}
          />
        ))}
      </div>
    </>
  );
}

function NoneStuck({ isRestricted }: { isRestricted: boolean }): ReactNode {
  const [{ name, namespace, for: wait }, change] = useQueryString();
  const subject = isRestricted ? 'Nothing that you may get' : 'Nothing that Sexton sees';
  return (
    <div className="card">
      <Empty
        title={`${subject} is stuck${namespace ? ` in ${namespace}` : ''}${name ? ' with that name' : ''}.`}
      >
        {namespace && 'The namespace must be typed in full. '}
        {wait !== '0s' && (
          <button type="button" className="link" onClick={() => change({ for: '0s' })}>
            Include what began to terminate lately
          </button>
        )}
      </Empty>
    </div>
  );
}
