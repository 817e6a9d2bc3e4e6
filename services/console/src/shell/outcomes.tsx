import type { Approval, ApprovalRequest, PauseState } from '@sexton/controls';
import { type Mutation, useMutationState } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { ApiError } from '../api/ask.ts';
import { queryClient } from '../api/use-answer.ts';
import { ApprovalInDoubt, Approved, Paused } from '../held/outcome.tsx';
import { Failure } from '../widgets/answer.tsx';
import { Note } from '../widgets/notes.tsx';
import { counted } from '../widgets/words.ts';

type Command = Mutation<unknown, Error, unknown>;

/** What came of each command. It stays in view on every page, until it is dismissed. */
export function Outcomes(): ReactNode {
  const commands = useMutationState({ select: (command) => ({ command, state: command.state }) });
  const region = useRef<HTMLElement>(null);
  const states = commands.map(({ state }) => state.status).join();
  useEffect(() => {
    // The button that had the focus may have gone with what it approved.
    if (states && document.activeElement === document.body) region.current?.focus();
  }, [states]);
  return (
    <section ref={region} className="outcomes" aria-label="Outcomes" aria-live="polite" tabIndex={-1}>
      {commands.map(({ command, state }) => (
        <div key={command.mutationId}>
          {describe(command.options.mutationKey?.[0], state)}
          {state.status !== 'pending' && (
            <button
              type="button"
              className="icon"
              aria-label="Dismiss"
              onClick={() => queryClient.getMutationCache().remove(command)}
            >
              <X />
            </button>
          )}
        </div>
      ))}
    </section>
  );
}

function describe(name: unknown, { status, data, error, variables }: Command['state']): ReactNode {
  const approval = name === 'approve' && (variables as ApprovalRequest);
  if (status === 'success')
    return approval ? <Approved {...(data as Approval)} /> : <Paused {...(data as PauseState)} />;
  if (!error)
    return (
      <Note>
        <strong>
          {approval
            ? `Approving ${counted(approval.items.length, 'deletion')}…`
            : name === 'pause'
              ? 'Pausing…'
              : 'Resuming…'}
        </strong>{' '}
        The request has been sent, and cannot be taken back.
      </Note>
    );
  if (!(error instanceof ApiError && error.code === 'unreachable')) return <Failure error={error} />;
  return approval ? (
    <ApprovalInDoubt {...approval} />
  ) : (
    <Note tone="held">
      <strong>No answer came to the request to {String(name)}.</strong> It may have taken effect. While Sexton
      is paused, a banner at the top says so.
    </Note>
  );
}
