import type { Status } from '@sexton/queries';
import { useQueries } from '@tanstack/react-query';
import { Pause, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { question } from '../api/use-answer.ts';
import { useCommand } from '../api/use-command.ts';
import { useStatus } from '../api/use-status.ts';
import { Failure, Loading } from '../widgets/answer.tsx';
import { Confirm } from '../widgets/confirm.tsx';
import { counted } from '../widgets/words.ts';
import { HeldList } from './held-list.tsx';

/** `holders` are the enforced rules that hold something. */
export function PauseSwitch({ status, holders }: { status: Status; holders: readonly string[] }): ReactNode {
  const [asking, setAsking] = useState<'pause' | 'resume'>();
  const [pause, resume, { disabledReason }] = [useCommand('pause'), useCommand('resume'), useStatus()];
  const close = (): void => setAsking(undefined);
  const isPaused = status.paused !== null;
  if (status.caller?.mayPause === false)
    return <span className="muted">You may not {isPaused ? 'resume' : 'pause'} Sexton.</span>;
  return (
    <>
      <button
        type="button"
        disabled={disabledReason !== null}
        title={disabledReason ?? undefined}
        onClick={() => setAsking(isPaused ? 'resume' : 'pause')}
      >
        {isPaused ? <Play /> : <Pause />}
        {isPaused ? 'Resume…' : 'Pause all writes…'}
      </button>
      {asking === 'pause' && (
        <Confirm title="Pause all writes?" verb="Pause" onClose={close} onConfirm={pause}>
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
          onClose={close}
          onConfirm={({ username }) => resume({ username })}
        >
          <WaitingForResume holders={holders} />
        </Confirm>
      )}
    </>
  );
}

function WaitingForResume({ holders }: { holders: readonly string[] }): ReactNode {
  const { mayViewAll } = useStatus();
  const answers = useQueries({ queries: holders.map((rule) => question('proposal', { rule })) });
  const error = answers.find((answer) => answer.error)?.error;
  if (error) return <Failure error={error}>So it is not known what resuming will delete.</Failure>;
  if (answers.some(({ data }) => !data)) return <Loading />;
  const waiting = answers.flatMap(
    ({ data }) => data?.refused.filter(({ reason }) => reason === 'paused') ?? [],
  );
  const rows = [...new Map(waiting.map((each) => [each.uid, each])).values()];
  return (
    <>
      <p>
        {rows.length === 0
          ? 'No deletion waits for the pause alone.'
          : `${counted(rows.length, 'object')} will be deleted once any grace period is over, as far as each rule's budget allows.`}
        {!mayViewAll && ' There may be others that you may not see.'} Rules and controllers that create
        objects will go on too.
      </p>
      {rows.length > 0 && <HeldList label="What resuming will delete" rows={rows} columns={[]} isInDialog />}
    </>
  );
}
