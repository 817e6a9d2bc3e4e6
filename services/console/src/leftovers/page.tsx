import type { ScanReport } from '@sexton/queries';
import { RefreshCw } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { useAnswer } from '../api/use-answer.ts';
import { useStatus } from '../api/use-status.ts';
import { Answer, Loading } from '../widgets/answer.tsx';
import { BlindSpots, isRestricted, nameKinds, UnreadKinds } from '../widgets/blind-spots.tsx';
import { Details } from '../widgets/details.tsx';
import { Empty, Note } from '../widgets/notes.tsx';
import { qualifiedKind } from '../widgets/object-name.tsx';
import { PageHead } from '../widgets/page.tsx';
import { Time } from '../widgets/time.tsx';
import { useQueryString } from '../widgets/use-query-string.ts';
import { counted } from '../widgets/words.ts';
import { byImportance, passing } from './filter.ts';
import { Filters, FindingFilter } from './filters.tsx';
import { Finding } from './finding.tsx';
import { LeftoversTable } from './table.tsx';
import { formatBytes } from './wording.ts';
import './leftovers.css';

const RESCAN_MS = 60_000;

export function Leftovers(): ReactNode {
  const { status, isExported } = useStatus();
  // A scan reads every object however it is narrowed, so one answer serves all filters.
  const answer = useAnswer(
    'scan',
    { minConfidence: 'low', suggest: true },
    { everyMs: !isExported && RESCAN_MS },
  );
  const { data, dataUpdatedAt, error, isFetching, refetch } = answer;
  const isCatchingUp = status?.problems.some(({ code }) => code === 'syncing');
  const wasCatchingUp = useRef(isCatchingUp);
  useEffect(() => {
    // A scan that was made while Sexton was catching up has missed whole kinds, and a minute is long to wait.
    if (isFetching) return;
    if (wasCatchingUp.current && !isCatchingUp) void refetch();
    wasCatchingUp.current = isCatchingUp;
  }, [isCatchingUp, isFetching, refetch]);
  return (
    <>
      <PageHead
        title="Leftovers"
        aside={
          data &&
          !isExported && (
            <button type="button" onClick={() => isFetching || refetch()}>
              <RefreshCw />
              {isFetching ? 'Scanning…' : 'Scan again'}
            </button>
          )
        }
      >
        Objects that are still in the cluster, though nothing seems to need them. Draft a rule for one, and
        backtest it to see what it would delete. Nothing here changes the cluster.
      </PageHead>
      {data || error ? (
        <Answer to={answer}>
          {(report) => (
            <>
              <Report {...report} />
              {!isExported && (
                <p className="muted small">
                  Scanned at <Time at={new Date(dataUpdatedAt).toISOString()} inline />.
                </p>
              )}
            </>
          )}
        </Answer>
      ) : (
        <Loading>Checking what refers to each object…</Loading>
      )}
    </>
  );
}

function Report(report: ScanReport): ReactNode {
  const { items, unchecked, unseen } = report;
  const unread = unchecked.map((each) => ({ kind: qualifiedKind(each), message: each.message }));
  return (
    <>
      {isRestricted(unseen) && (
        <Note>
          This shows only objects that you may get. You may not see the evidence or run a backtest, as those
          can name any object. Ask the cluster's administrator for Sexton's viewer role.
        </Note>
      )}
      <BlindSpots unseen={unseen.filter(({ code }) => code !== 'restricted')} />
      <UnreadKinds kinds={unread}>
        Sexton could not check {nameKinds(unread)}, so there may be more leftovers than this page shows. It
        calls nothing unused that an object of such a kind could refer to.
      </UnreadKinds>
      <FindingFilter items={items} />
      <div className="card">{items.length > 0 ? <List {...report} /> : <NoneFound {...report} />}</div>
      <Details among={items}>{(item) => <Finding item={item} />}</Details>
    </>
  );
}

function List({ items, scanned, unseen }: ScanReport): ReactNode {
  const [query, change] = useQueryString();
  const shown = passing(items, query).sort(byImportance);
  const lessCertain = passing(items, { ...query, confidence: 'low' }).length - shown.length;
  const bytes = shown.reduce((sum, { storageBytes }) => sum + (storageBytes ?? 0), 0);
  return (
    <>
      <Filters items={items} />
      <p role="status">
        <strong>{counted(shown.length, 'leftover')}</strong>
        {!isRestricted(unseen) && ` among ${counted(scanned, 'object')}`}
        {bytes > 0 && `, with ${formatBytes(bytes)} of storage`}.{' '}
        {lessCertain > 0 && (
          <button type="button" className="link" onClick={() => change({ confidence: 'low' })}>
            Show {counted(lessCertain, 'more that is', 'more that are')} less certain
          </button>
        )}
      </p>
      {shown.length > 0 ? (
        <LeftoversTable items={shown} />
      ) : lessCertain > 0 ? (
        <Empty title="No finding is this certain.">
          Those that Sexton is less sure of may still be wanted.
        </Empty>
      ) : (
        <Empty title="No leftover passes these filters.">Clear them to see the others.</Empty>
      )}
    </>
  );
}

function NoneFound({ scanned, unchecked, unseen }: ScanReport): ReactNode {
  const title = isRestricted(unseen)
    ? 'Sexton found no leftovers among the objects that you may get.'
    : `Sexton found no leftovers among ${counted(scanned, 'object')}${unchecked.length > 0 ? ' that it could check' : ''}.`;
  return (
    <Empty title={title}>
      It leaves out what has an owner, what Kubernetes made, and what is kept or protected. To see a finding,
      create a ConfigMap that nothing uses.
    </Empty>
  );
}
