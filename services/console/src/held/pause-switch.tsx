import { Pause, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useCommand } from '../api/use-answer.ts';
import { useStatus } from '../api/use-status.ts';
import { Confirm } from '../widgets/confirm.tsx';
import { Note } from '../widgets/notes.tsx';
import { describeObject } from '../widgets/object-name.tsx';

export function PauseSwitch({ isPaused }: { isPaused: boolean }): ReactNode {
  const [asking, setAsking] = useState<'pause' | 'resume'>();
  const [pause, resume, { disabledReason }] = [useCommand('pause'), useCommand('resume'), useStatus()];
  const close = (): void => setAsking(undefined);
  const inFlight = (isPaused && pause.data?.openAttempts) || [];
  return (
    <>
      {inFlight.length > 0 && (
        <Note tone="held">
          Requests that were already on their way may still land, for{' '}
          {inFlight.map((attempt) => describeObject({ ...attempt, group: '' })).join(', ')}.
        </Note>
      )}
      {isPaused && pause.data?.hasHiddenAttempts && (
        <Note tone="held">
          Requests for objects that you may not get were on their way, and may still land.
        </Note>
      )}
      <button
        type="button"
        disabled={disabledReason !== null}
        title={disabledReason ?? undefined}
        onClick={() => {
          pause.reset();
          resume.reset();
          setAsking(isPaused ? 'resume' : 'pause');
        }}
      >
        {isPaused ? <Play /> : <Pause />}
        {isPaused ? 'Resume…' : 'Pause all writes…'}
      </button>
      {asking === 'pause' && (
        <Confirm
          title="Pause all writes?"
          verb="Pause"
          command={pause}
          onClose={close}
          onConfirm={(fields) => pause.mutate(fields, { onSuccess: close })}
        >
          <p>No process will delete or change anything until somebody resumes. Recording goes on.</p>
          <label>
            Why, for whoever finds it paused
            <input name="note" maxLength={500} />
          </label>
        </Confirm>
      )}
      {asking === 'resume' && (
        <Confirm
          title="Resume?"
          verb="Resume"
          command={resume}
          onClose={close}
          onConfirm={({ username }) => resume.mutate({ username }, { onSuccess: close })}
        >
          <p>Sexton will go on to delete what is due, within each rule's budget.</p>
        </Confirm>
      )}
    </>
  );
}
