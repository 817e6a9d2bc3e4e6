import type { Caveats } from '@sexton/queries';
import type { ReactNode } from 'react';
import { groupBy } from './group-by.ts';
import { Limits, Note, type Tone } from './notes.tsx';
import { withTimesSpelt } from './time.tsx';
import { counted } from './words.ts';
import './blind-spots.css';

/** Where an empty list would be read as "there is none", these must not be small print. */
const TONES: Readonly<Record<string, Tone>> = {
  gap: 'held',
  unwatched: 'held',
  truncated: 'held',
  namespaces: 'plain',
  kinds: 'plain',
  restricted: 'plain',
};

export function isRestricted(unseen: Caveats): boolean {
  return unseen.some(({ code }) => code === 'restricted');
}

/** What an answer may be missing. It goes above the list. */
export function BlindSpots({ unseen }: { unseen: Caveats }): ReactNode {
  const spelt = unseen.map(({ code, message }) => ({ code, message: withTimesSpelt(message) }));
  return (
    <>
      {spelt.map(
        ({ code, message }) =>
          code in TONES && (
            <Note key={code} tone={TONES[code]}>
              {message}
            </Note>
          ),
      )}
      <Limits unseen={spelt.filter(({ code }) => !(code in TONES))} />
    </>
  );
}

const MAX_NAMED = 3;

/** A few kinds by name, and more by their number. */
export function nameKinds(kinds: readonly { readonly kind: string }[]): string {
  return kinds.length > MAX_NAMED ? counted(kinds.length, 'kind') : kinds.map(({ kind }) => kind).join(', ');
}

interface UnreadProps {
  readonly kinds: readonly { readonly kind: string; readonly message: string }[];
  /** What follows from their being unread. */
  readonly children: ReactNode;
}

/** Kinds that could not be read, which unfold to the reason for each. */
export function UnreadKinds({ kinds, children }: UnreadProps): ReactNode {
  const alike = groupBy(kinds, ({ kind, message }) => message.replaceAll(kind, 'the kind'));
  return (
    kinds.length > 0 && (
      <Note tone="held">
        {children}
        <details className="unread-kinds">
          <summary>Which kinds, and why</summary>
          <dl>
            {[...alike].map(([reason, some]) => (
              <div key={reason}>
                <dt>{withTimesSpelt(some.length > 1 ? reason : some[0].message)}</dt>
                <dd>{some.map(({ kind }) => kind).join(', ')}</dd>
              </div>
            ))}
          </dl>
        </details>
      </Note>
    )
  );
}
