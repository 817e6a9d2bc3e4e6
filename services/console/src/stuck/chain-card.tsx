import type { StuckItem } from '@sexton/queries';
import { type ReactNode, useState } from 'react';
import { Command } from '../widgets/command.tsx';
import { describeElapsed } from '../widgets/elapsed.ts';
import { Select } from '../widgets/filter-fields.tsx';
import { Note } from '../widgets/notes.tsx';
import { describeObject } from '../widgets/object-name.tsx';
import { Card } from '../widgets/page.tsx';
import { Time, withTimesSpelt } from '../widgets/time.tsx';
import { useNow } from '../widgets/use-now.ts';
import { counted } from '../widgets/words.ts';
import { type AlikeBlockers, groupAlike } from './chains.ts';
import { Picture } from './picture.tsx';

interface Props {
  readonly item: StuckItem;
  /** For a Namespace, how many of its contents are listed by themselves. */
  readonly listedApart: number;
  readonly isRestricted: boolean;
}

export function ChainCard({ item, listedApart, isRestricted }: Props): ReactNode {
  const { since, blockers, blockersTruncated } = item;
  const now = useNow();
  return (
    <Card
      title={describeObject(item)}
      aside={
        <span className="muted">
          Terminating for <strong>{describeElapsed(since, now)}</strong>, since <Time at={since} inline />
        </span>
      }
    >
      {[...groupAlike(blockers)].map(([key, alike]) => (
        <Cause key={key} item={item} alike={alike} isRestricted={isRestricted} />
      ))}
      {blockers.length === 0 && (
        <Note>
          {isRestricted
            ? "You may not see what it waits for, or Sexton cannot tell. Ask the cluster's administrator."
            : 'Sexton sees nothing that it waits for.'}
        </Note>
      )}
      {blockersTruncated && (
        <Note tone="held">
          These are only its first {blockers.length} blockers.{' '}
          {listedApart > 0
            ? `The list has ${counted(listedApart, 'more stuck object')} in this Namespace.`
            : 'The others show here once these are gone.'}
        </Note>
      )}
    </Card>
  );
}

function Cause({
  item,
  alike,
  isRestricted,
}: Omit<Props, 'listedApart'> & { alike: AlikeBlockers }): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const blocker = alike.find((each) => describeObject(each) === chosen) ?? alike[0];
  const { detail, remedies, reason } = blocker;
  return (
    <div className="cause">
      <Picture item={item} blocker={blocker} />
      <div className="cause-text">
        <div>
          <h3>The cause</h3>
          <p>{withTimesSpelt(detail)}</p>
          {alike.length > 1 && (
            <Select
              label={`${alike.length} objects block it in this way. Show:`}
              options={alike.map((each) => [describeObject(each), describeObject(each)])}
              value={describeObject(blocker)}
              onChoose={setChosen}
            />
          )}
        </div>
        <div>
          <h3>The way out</h3>
          {remedies.map(({ advice, command }) => (
            <div key={advice} className="remedy">
              <p>{advice}</p>
              {command && <Command label={`${advice} (${describeObject(blocker)})`} words={command} />}
            </div>
          ))}
          {remedies.length === 0 && (
            <p className="muted">
              {isRestricted && reason === 'finalizer'
                ? "You may not see the finalizer's controller, or Sexton cannot tell which it is. Ask the cluster's administrator."
                : 'Sexton has no step to suggest. If this lasts, read the events of the blocker.'}
            </p>
          )}
        </div>
      </div>
    </div>
  );
}
