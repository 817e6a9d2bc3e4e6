import type { PastCluster } from '@sexton/queries';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { ApiError } from '../api/ask.ts';
import { useAnswer } from '../api/use-answer.ts';
import { Answer } from '../widgets/answer.tsx';
import { Note } from '../widgets/notes.tsx';
import { withTimesSpelt } from '../widgets/time.tsx';

interface Props {
  readonly namespace: string;
  readonly time: string;
  readonly children: (cluster: PastCluster) => ReactNode;
}

/** Turns a time into an instant once, so that what is shown for "1h" does not move while it is read. */
export function AtTime({ namespace, time, children }: Props): ReactNode {
  const answer = useAnswer('cluster', { at: time }, { everyMs: false });
  const { error } = answer;
  if (!(error instanceof ApiError && error.code === 'not-found'))
    return <Answer to={answer}>{children}</Answer>;
  return (
    <Note tone="held">
      {withTimesSpelt(error.message)} Choose a later time. <DeletionsHint namespace={namespace} />
    </Note>
  );
}

export function DeletionsHint({ namespace }: { namespace: string }): ReactNode {
  return (
    <>
      <Link to={`/deletions?${new URLSearchParams({ namespace })}`}>Deletions</Link> shows when things began
      to go.
    </>
  );
}
