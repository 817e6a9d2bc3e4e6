import type { Caveats } from '@sexton/queries';
import { CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { withTimesSpelt } from './time.tsx';

const ICONS = { plain: Info, good: CircleCheck, held: TriangleAlert, bad: TriangleAlert };

export type Tone = keyof typeof ICONS;

export function Note({ tone = 'plain', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className="note" data-tone={tone} role={tone === 'bad' ? 'alert' : undefined}>
      <Icon />
      <div>{children}</div>
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <p className="name">{title}</p>
      {children && <p className="muted">{children}</p>}
    </div>
  );
}

const SEE_OVERVIEW = <Link to="/overview">The overview says what to do.</Link>;
const WARNINGS: Readonly<Record<string, ReactNode>> = {
  blind: SEE_OVERVIEW,
  discovery: SEE_OVERVIEW,
  'no-audit': null,
  'not-recording': SEE_OVERVIEW,
  pruned: 'For earlier times, open an export that was made before then.',
  syncing: 'What happens to those may show late.',
};

/** Where an answer's view ends. That it is an exported file, the banner says. */
export function Limits({ unseen }: { unseen: Caveats }): ReactNode {
  const plain = unseen.filter(({ code }) => !(code in WARNINGS) && code !== 'exported');
  return (
    <>
      {unseen
        .filter(({ code }) => code in WARNINGS)
        .map(({ code, message }) => (
          <Note key={code} tone="held">
            {withTimesSpelt(message)} {WARNINGS[code]}
          </Note>
        ))}
      {plain.length > 0 && <p className="muted small">{plain.map(({ message }) => message).join(' ')}</p>}
    </>
  );
}
