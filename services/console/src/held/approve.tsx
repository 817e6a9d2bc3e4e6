import type { Proposal } from '@sexton/controls';
import { type ReactNode, useState } from 'react';
import { useAnswer } from '../api/use-answer.ts';
import { useCommand } from '../api/use-command.ts';
import { useStatus } from '../api/use-status.ts';
import { Confirm } from '../widgets/confirm.tsx';
import { counted } from '../widgets/words.ts';
import { Released } from './released.tsx';

/** The dialog keeps the proposal as it was when it opened. That, and nothing later, is what is approved. */
export function Approve({ proposal }: { proposal: Proposal }): ReactNode {
  const [shown, setShown] = useState<Proposal>();
  const [approve, { disabledReason }] = [useCommand('approve'), useStatus()];
  const verbFor = ({ items }: Proposal): string =>
    items.length > 0 ? `Approve ${counted(items.length, 'deletion')}` : 'Reset the budget';
  const confirm = ({ items, resets }: Proposal, username: string | undefined): void => {
    const holds = items.map(({ uid, rule, decision, blastRadius, radiusDigest }) => ({
      uid,
      rule,
      decision,
      blastRadius,
      radiusDigest,
    }));
    approve({ username, resets, items: holds });
  };
  return (
    <>
      {proposal.items.length + proposal.resets.length > 0 && (
        <button
          type="button"
          className="primary"
          disabled={disabledReason !== null}
          title={disabledReason ?? undefined}
          onClick={() => setShown(proposal)}
        >
          {verbFor(proposal)}…
        </button>
      )}
      {shown && (
        <Confirm
          title={`${verbFor(shown)}?`}
          verb={verbFor(shown)}
          onClose={() => setShown(undefined)}
          onConfirm={({ username }) => confirm(shown, username)}
        >
          {shown.items.length > 0 && <Released proposal={shown} label="What is approved" isInDialog />}
          <p>
            The approval covers exactly these. Whatever comes later stays held, and so does any of these that
            has gained a dependent by the time you confirm.
            {shown.resets.length > 0 && ` It also starts the budget of ${shown.resets.join(', ')} afresh.`}
            {shown.paused && ' Sexton is paused, so nothing is deleted until it is resumed.'}
          </p>
        </Confirm>
      )}
    </>
  );
}

/** Shows nothing unless an approval could release the object. */
export function ApproveOne({ uid }: { uid: string }): ReactNode {
  const { data } = useAnswer('proposal', { uids: [uid] });
  if (data?.refused[0]?.reason === 'forbidden')
    return <span className="muted">You may not approve this.</span>;
  return data && <Approve proposal={data} />;
}
