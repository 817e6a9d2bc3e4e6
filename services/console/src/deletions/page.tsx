import { Pause, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { REFRESH_MS, useAnswer } from '../api/use-answer.ts';
import { useStatus } from '../api/use-status.ts';
import { Chart } from '../timeline/chart.tsx';
import { Answer, Outdated } from '../widgets/answer.tsx';
import { Choice, PERIODS } from '../widgets/choice.tsx';
import { Empty, Limits } from '../widgets/notes.tsx';
import { PageHead } from '../widgets/page.tsx';
import { Time } from '../widgets/time.tsx';
import { useQueryString } from '../widgets/use-query-string.ts';
import { counted } from '../widgets/words.ts';
import { Filters } from './filters.tsx';
import { NoMatch } from './no-match.tsx';
import { DeletionsTable } from './table.tsx';
import { type Filter, type Listing, useDeletions } from './use-deletions.ts';
import { type FilterForm, useFilterForm } from './use-filter-form.ts';
import './deletions.css';

export function Deletions(): ReactNode {
  const [query, change] = useQueryString();
  const [{ isExported, mayViewAll }, form] = [useStatus(), useFilterForm()];
  const { actor, ...charted } = form.applied;
  const filter: Filter = { ...form.applied, ...(actor && mayViewAll && { cascade: true }) };
  const isLive = query.live !== 'off' && !isExported;
  const timeline = useAnswer('timeline', charted, { everyMs: isLive && REFRESH_MS, keepsLast: true });
  const listing = useDeletions(filter, isLive, timeline.isPlaceholderData ? undefined : timeline.data);
  const asOfMs = Math.max(listing.tail.dataUpdatedAt, listing.pages.dataUpdatedAt);

  return (
    <>
      <PageHead
        title="Deletions"
        aside={
          <>
            {!isLive && !isExported && asOfMs > 0 && (
              <span className="muted">
                Standing still since <Time at={new Date(asOfMs).toISOString()} inline />
              </span>
            )}
            {!isExported && (
              <button type="button" onClick={() => change({ live: isLive ? 'off' : undefined }, true)}>
                {isLive ? <Pause /> : <Play />}
                {isLive ? 'Stop following' : 'Follow'}
              </button>
            )}
            <Choice
              label="Period"
              options={PERIODS}
              value={filter.until ? undefined : (filter.since ?? '')}
              onChoose={(since) => form.apply({ since, until: undefined })}
            />
          </>
        }
      />
      <div className="card">
        <Filters form={form} />
        {!listing.pages.isLoadingError && (
          <Answer to={timeline}>
            {(reply) => (
              <Chart
                timeline={reply}
                height={130}
                onBrush={(since, until) => form.apply({ since, until })}
                onState={(state) => form.apply({ state: state === filter.state ? undefined : state })}
              />
            )}
          </Answer>
        )}
        {actor && (
          <p className="muted small">
            {mayViewAll
              ? 'The list has what that user deleted, and all that followed from it.'
              : 'The list has what that user deleted directly. You may not see all that followed from it.'}{' '}
            The chart counts deletions by anyone.
          </p>
        )}
      </div>
      <List key={JSON.stringify(filter)} {...listing} filter={filter} form={form} />
    </>
  );
}

function List({
  pages,
  tail,
  items,
  filter,
  form,
}: Listing & { filter: Filter; form: FilterForm }): ReactNode {
  const { mayViewAll } = useStatus();
  const { hasNextPage, isFetching, isError, fetchNextPage } = pages;
  const more = (): unknown => hasNextPage && !isFetching && !isError && fetchNextPage();
  return (
    <div className="card">
      {tail.error && (
        <Outdated error={tail.error} sinceMs={Math.max(tail.dataUpdatedAt, pages.dataUpdatedAt)} />
      )}
      <Answer to={pages}>
        {(read) => (
          <>
            {items.length > 0 || hasNextPage ? (
              <DeletionsTable items={items} hasMore={hasNextPage} onNearEnd={more} />
            ) : Object.keys(filter).length > 0 ? (
              <NoMatch filter={filter} form={form} />
            ) : (
              <Empty title={`Nothing ${mayViewAll ? '' : 'that you may see '}has been deleted yet.`}>
                Delete an object of a watched kind, and it shows here at once.
              </Empty>
            )}
            <p className="muted small">
              {counted(items.length, 'object')}
              {hasNextPage ? ' so far. ' : '.'}
              {hasNextPage && (
                <button type="button" className="link" onClick={() => isFetching || fetchNextPage()}>
                  {isFetching ? 'Reading more…' : 'Read more'}
                </button>
              )}
            </p>
            <Limits unseen={read.pages.at(-1)?.unseen ?? []} />
          </>
        )}
      </Answer>
    </div>
  );
}
