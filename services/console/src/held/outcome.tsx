import type { Approval, ApprovalRequest, PauseState } from '@sexton/controls';
import type { ReactNode } from 'react';
import { useAnswer } from '../api/use-answer.ts';
import { Note } from '../widgets/notes.tsx';
import { describeObject } from '../widgets/object-name.tsx';
import { counted, formatCount } from '../widgets/words.ts';

export function Approved({ position, approved, skipped, resets }: Approval): ReactNode {
  return (
    <Note tone={skipped.length > 0 || position === null ? 'held' : 'good'}>
      <strong>
        {position === null
          ? 'Nothing was approved.'
          : `Approved ${counted(approved.length, 'deletion')}, in record #${position}.`}
      </strong>
      {resets.length > 0 && ` The budget of ${resets.join(', ')} starts afresh.`}
      {skipped.length > 0 &&
        ` ${counted(skipped.length, 'object')} had changed since you saw the list. Look at what is still held.`}
    </Note>
  );
}

/** The request may have arrived though its answer did not, so this asks what still waits. */
export function ApprovalInDoubt({ items }: ApprovalRequest): ReactNode {
  const uids = items.map(({ uid }) => uid);
  const { data, isError } = useAnswer('proposal', { uids }, { enabled: uids.length > 0 });
  const waiting = isError ? undefined : data?.items.length;
  return (
    <Note tone="held">
      <strong>No answer came to the approval.</strong>{' '}
      {waiting === undefined
        ? 'It may have been recorded, so look at what is still held.'
        : waiting === 0
          ? 'It seems to have been recorded: none of its objects waits for approval any more.'
          : `Of its ${counted(uids.length, 'object')}, ${formatCount(waiting)} still ${waiting === 1 ? 'waits' : 'wait'} for approval. It is safe to approve again.`}
    </Note>
  );
}

export function Paused({ paused, changed, openAttempts, hasHiddenAttempts }: PauseState): ReactNode {
  if (!paused) return <Note tone="good">{changed ? 'Resumed.' : 'Sexton was not paused.'}</Note>;
  const inFlight = openAttempts.map((attempt) => describeObject({ ...attempt, group: '' }));
  return (
    <Note tone={inFlight.length > 0 || hasHiddenAttempts ? 'held' : 'good'}>
      <strong>{changed ? 'Paused.' : 'Sexton was paused already.'}</strong>
      {inFlight.length > 0 &&
        ` Requests that were already on their way may still land, for ${inFlight.join(', ')}.`}
      {hasHiddenAttempts &&
        ' Requests for objects that you may not get were on their way, and may still land.'}
    </Note>
  );
}
