import type { ReplyFrom } from '@sexton/protocol';
import type { Caveats, StuckItem } from '@sexton/queries';
import { chainStarts } from '@sexton/queries/chain-starts';
import { type ReactNode, useRef } from 'react';
import { useStatus } from '../api/use-status.ts';
import { BlindSpots, isRestricted } from '../widgets/blind-spots.tsx';
import { countIn } from '../widgets/counts.ts';
import { Empty } from '../widgets/notes.tsx';
import { qualifiedKind } from '../widgets/object-name.tsx';
import { useNow } from '../widgets/use-now.ts';
import { useQueryString } from '../widgets/use-query-string.ts';
import { counted, formatCount } from '../widgets/words.ts';
import { ChainCard } from './chain-card.tsx';
import { ChainList } from './chain-list.tsx';
import { mentions } from './chains.ts';
import { WAITS, waitIn } from './waits.ts';

/** With more chains than this, they are listed, and one is drawn at a time. */
const MAX_DRAWN = 5;

export function Report({ items, unseen }: ReplyFrom<'stuck'>): ReactNode {
  const [query, change] = useQueryString();
  const { name = '', namespace } = query;
  const [nowMs, waitMs] = [Date.parse(useNow()), WAITS[waitIn(query)].ms];
  // The status, which gives the present, can be older than the answer.
  const stuck = items.filter(({ since }) => Math.max(0, nowMs - Date.parse(since)) >= waitMs);
  const allStarts = chainStarts(stuck);
  const starts = allStarts.filter((item) => mentions(item, name));
  const recent = stuck.length < items.length && (
    <button type="button" className="link" onClick={() => change({ for: '0s' })}>
      Show {counted(items.length - stuck.length, 'newer one')}
    </button>
  );
  const subject = isRestricted(unseen) ? 'Nothing that you may get' : 'Nothing that Sexton sees';

  return (
    <>
      <WhatIsMissing unseen={unseen} shownCount={items.length} />
      {starts.length === 0 ? (
        <div className="card">
          <Empty
            title={`${subject} is stuck${namespace ? ` in ${namespace}` : ''}${name ? ' with that name' : ''}.`}
          >
            {recent || (namespace && 'The namespace must be typed in full.')}
          </Empty>
        </div>
      ) : (
        <>
          <p role="status">
            <strong>{counted(stuck.length, 'object is', 'objects are')} stuck</strong>, in{' '}
            {counted(allStarts.length, 'chain')}.{' '}
            {name && `${counted(starts.length, 'chain has', 'chains have')} that name. `}
            {starts.length > 1 && 'The oldest comes first. '}
            {recent}
          </p>
          <Chains starts={starts} allStarts={allStarts} isRestricted={isRestricted(unseen)} />
        </>
      )}
    </>
  );
}

/** The API does not say how many it has cut from a long list, but the status counts them all. */
function WhatIsMissing({ unseen, shownCount }: { unseen: Caveats; shownCount: number }): ReactNode {
  const [[{ namespace }], { status }] = [useQueryString(), useStatus()];
  const rest = countIn(status?.open ?? [], ({ state }) => state === 'terminating') - shownCount;
  const onTheRest = [
    rest > 0 &&
      `${formatCount(rest)} more are terminating${namespace ? ', in this namespace or others' : ''}.`,
    namespace ? 'The rest show once these are gone.' : 'Name a namespace to see others.',
  ].filter(Boolean);
  return (
    <BlindSpots
      unseen={unseen.map(({ code, message }) => ({
        code,
        message: code === 'truncated' ? [message, ...onTheRest].join(' ') : message,
      }))}
    />
  );
}

interface ChainsProps {
  readonly starts: readonly StuckItem[];
  /** With those that the name filter leaves out. */
  readonly allStarts: readonly StuckItem[];
  readonly isRestricted: boolean;
}

function Chains({ starts, allStarts, isRestricted }: ChainsProps): ReactNode {
  const [[{ open }, change], cards] = [useQueryString(), useRef<HTMLDivElement>(null)];
  const chosen =
    starts.length > MAX_DRAWN ? (starts.find(({ uid }) => uid === open) ?? starts[0]) : undefined;
  const choose = ({ uid }: StuckItem): void => {
    change({ open: uid }, true);
    // The Tab key would get there only after every row, and a phone may have it out of view.
    cards.current?.focus();
  };
  const listedApart = (item: StuckItem): number =>
    qualifiedKind(item) === 'Namespace' ? allStarts.filter((each) => each.namespace === item.name).length : 0;
  return (
    <>
      {chosen && (
        <div className="card">
          <ChainList items={starts} chosen={chosen} onChoose={choose} />
        </div>
      )}
      <div ref={cards} className="pile chains" tabIndex={-1}>
        {(chosen ? [chosen] : starts).map((item) => (
          <ChainCard key={item.uid} item={item} listedApart={listedApart(item)} isRestricted={isRestricted} />
        ))}
      </div>
    </>
  );
}
