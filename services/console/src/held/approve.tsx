import type { Approval, Proposal } from '@sexton/controls';
import { type ReactNode, useState } from 'react';
import { useAnswer, useCommand } from '../api/use-answer.ts';
import { useStatus } from '../api/use-status.ts';
import { Confirm } from '../widgets/confirm.tsx';
import { uidOf } from '../widgets/deletion-columns.tsx';
import { type Column, LongTable } from '../widgets/long-table.tsx';
import { Note } from '../widgets/notes.tsx';
import { type ObjectPage, objectColumn } from '../widgets/object-name.tsx';
import { counted, describeKinds } from '../widgets/words.ts';

type Item = Proposal['items'][number];
export type OnApproved = (approval: Approval) => void;

/** The dialog keeps the proposal as it was when it opened. That, and nothing later, is what is approved. */
export function Approve({ proposal, onApproved }: { proposal: Proposal; onApproved: OnApproved }): ReactNode {
  const [shown, setShown] = useState<Proposal>();
  const [command, { disabledReason }] = [useCommand('approve'), useStatus()];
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
    const onSuccess = (approval: Approval): void => {
      setShown(undefined);
      onApproved(approval);
    };
    command.mutate({ username, resets, items: holds }, { onSuccess });
  };
  return (
    <>
      {' '}
      {proposal.items.length + proposal.resets.length > 0 && (
        <button
          type="button"
          className="primary"
          disabled={disabledReason !== null}
          title={disabledReason ?? undefined}
          onClick={() => {
            command.reset();
            setShown(proposal);
          }}
        >
          {verbFor(proposal)}…
        </button>
      )}
      {shown && (
        <Confirm
          title={`${verbFor(shown)}?`}
          verb={verbFor(shown)}
          command={command}
          onClose={() => setShown(undefined)}
          onConfirm={({ username }) => confirm(shown, username)}
        >
          {shown.items.length > 0 && <Released items={shown.items} label="What is approved" page={null} />}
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
export function ApproveOne({ uid, onApproved }: { uid: string; onApproved: OnApproved }): ReactNode {
  const { data } = useAnswer('proposal', { uids: [uid] });
  return data && <Approve proposal={data} onApproved={onApproved} />;
}

interface ReleasedProps {
  readonly items: readonly Item[];
  readonly label: string;
  readonly page?: ObjectPage | null;
}

/** Some held objects, and all that would go with them. */
export function Released({ items, label, page }: ReleasedProps): ReactNode {
  const kinds: Record<string, number> = {};
  for (const { blastRadius } of items)
    for (const [kind, count] of Object.entries(blastRadius?.kinds ?? {}))
      kinds[kind] = (kinds[kind] ?? 0) + count;
  const unknown = items.filter(({ blastRadius }) => !blastRadius).length;
  const columns: Column<Item>[] = [
    objectColumn(page),
    { header: 'Held for', className: 'optional', cell: ({ holds }) => holds.join(', ') },
    {
      header: 'Takes with it',
      cell: ({ blastRadius }) => (blastRadius ? describeKinds(blastRadius.kinds) || 'Nothing' : 'Not known'),
    },
  ];
  const [taken, otherwise] = [describeKinds(kinds), unknown > 0 ? '.' : ', and nothing else.'];
  return (
    <>
      {' '}
      <p>
        <strong>Blast radius:</strong> {counted(items.length, 'object')}
        {taken ? `, and with that ${taken}.` : otherwise}
        {unknown > 0 && ` For ${counted(unknown, 'object')}, what would go with it is not known here.`}
      </p>
      <LongTable label={label} rows={items} keyOf={uidOf} columns={columns} />
    </>
  );
}

export function Approved({ position, approved, skipped, resets }: Approval): ReactNode {
  return (
    <div role="status">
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
    </div>
  );
}
