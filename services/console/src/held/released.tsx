import type { Proposal } from '@sexton/controls';
import { labelOfReason } from '@sexton/state/labels';
import type { ReactNode } from 'react';
import { Note } from '../widgets/notes.tsx';
import { Stacked } from '../widgets/stacked.tsx';
import { counted, describeKinds } from '../widgets/words.ts';
import { HeldList } from './held-list.tsx';

type Item = Proposal['items'][number];

const COLUMNS = [
  {
    header: 'Why held',
    className: 'optional',
    cell: ({ holds }: Item) => holds.map(labelOfReason).join(', '),
  },
  {
    header: 'Takes with it',
    cell: ({ blastRadius, referrerCount }: Item) => (
      <Stacked
        main={blastRadius ? describeKinds(blastRadius.kinds) || 'Nothing' : 'Not shown'}
        note={referrerCount > 0 && `Still referred to by ${counted(referrerCount, 'object')}`}
      />
    ),
  },
];

interface Props {
  readonly proposal: Proposal;
  readonly label: string;
  readonly isInDialog?: boolean;
}

/** What an approval would release, and all that would go with it. */
export function Released({ proposal: { items, blastRadius }, label, isInDialog }: Props): ReactNode {
  const held = counted(items.length, 'object');
  const referred = items.filter(({ referrerCount }) => referrerCount > 0).length;
  return (
    <>
      <p>
        <strong>Blast radius:</strong>{' '}
        {!blastRadius
          ? `${held}, and whatever depends on them. You may not see what that is.`
          : blastRadius.count === 0
            ? `${held}, and nothing else.`
            : `${held}, and with that ${describeKinds(blastRadius.kinds)}. That is ${counted(items.length + blastRadius.count, 'object')} in all.`}
      </p>
      {referred > 0 && (
        <Note tone="held">Something still refers to {counted(referred, 'object')} of these.</Note>
      )}
      <HeldList {...{ label, isInDialog }} rows={items} columns={COLUMNS} />
    </>
  );
}
