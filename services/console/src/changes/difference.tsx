import type { Changes } from '@sexton/queries';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useAnswer } from '../api/use-answer.ts';
import { Answer } from '../widgets/answer.tsx';
import { BlindSpots, isRestricted } from '../widgets/blind-spots.tsx';
import { Choice } from '../widgets/choice.tsx';
import { tally } from '../widgets/counts.ts';
import { Details } from '../widgets/details.tsx';
import { Empty } from '../widgets/notes.tsx';
import { Card } from '../widgets/page.tsx';
import { Time } from '../widgets/time.tsx';
import { useQueryString } from '../widgets/use-query-string.ts';
import { formatCount } from '../widgets/words.ts';
import { ChangeDetails } from './change-details.tsx';
import { ChangeTable } from './change-table.tsx';
import { DEFAULT_SINCE, linkTo } from './views.ts';

const RENEW_MS = 15_000;
const SORTS = { created: 'Created', updated: 'Updated', deleted: 'Deleted' };

export function Difference(): ReactNode {
  const [{ namespace, kind, since = DEFAULT_SINCE, until }] = useQueryString();
  const answer = useAnswer('changes', { namespace, kind, since, until }, { everyMs: RENEW_MS });
  return <Answer to={answer}>{(reply) => <Report {...reply} />}</Answer>;
}

function Report({ since, until, items, unseen }: Changes): ReactNode {
  const [{ namespace, change: sort }, change] = useQueryString();
  const counts = tally(items.map((item) => item.change));
  const shown = sort ? items.filter((item) => item.change === sort) : items;
  // A restore needs a time by which the log had each of them, and the period can begin before the log does.
  const restoreAt = items.reduce(
    (at, { change, firstSeenAt }) => (change === 'deleted' && firstSeenAt > at ? firstSeenAt : at),
    since.at,
  );
  const options = Object.entries(SORTS).map(([each, label]) => [
    each,
    `${label} ${formatCount(counts[each] ?? 0)}`,
  ]);
  return (
    <Card
      title={`What changed in ${namespace ?? 'the cluster'}`}
      aside={
        <Choice
          label="Sort of change"
          options={{ '': `All ${formatCount(items.length)}`, ...Object.fromEntries(options) }}
          value={sort ?? ''}
          onChoose={(chosen) => change({ change: chosen })}
        />
      }
    >
      <p role="status">
        From <Time at={since.at} inline /> to <Time at={until.at} inline />.{' '}
        {namespace && counts.deleted && (
          <Link to={linkTo('restore', namespace, restoreAt)}>Plan a restore of what was deleted</Link>
        )}
      </p>
      <BlindSpots unseen={unseen} />
      {shown.length > 0 ? (
        <ChangeTable items={shown} />
      ) : (
        <Empty
          title={`Sexton saw no ${sort ? 'such ' : ''}change${isRestricted(unseen) ? ' that you may see' : ''}.`}
        >
          {namespace
            ? 'Check the name of the namespace, or choose a longer period.'
            : 'Choose a longer period.'}
        </Empty>
      )}
      <p className="muted small">
        This is the net difference, without changes of status. An object that came and went between the two
        times is only under{' '}
        <Link
          to={`/deletions?${new URLSearchParams({ ...(namespace && { namespace }), since: since.at, until: until.at })}`}
        >
          Deletions
        </Link>
        .
      </p>
      <Details among={items}>{(item) => <ChangeDetails item={item} />}</Details>
    </Card>
  );
}
