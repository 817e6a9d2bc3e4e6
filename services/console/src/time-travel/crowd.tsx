import type { ReactNode } from 'react';
import { tally } from '../widgets/counts.ts';
import { Stacked } from '../widgets/stacked.tsx';
import { formatCount } from '../widgets/words.ts';
import type { Box } from './layout.ts';

const [WIDTH, HEIGHT, MAX_CELL] = [212, 62, 14];

interface Props {
  readonly members: Box['members'];
  readonly states: ReadonlyMap<string, string>;
}

/** Many objects in one box, with a cell for each. All the cells of one state are one path. */
export function Crowd({ members, states }: Props): ReactNode {
  const across = Math.ceil(WIDTH / Math.min(MAX_CELL, Math.sqrt((WIDTH * HEIGHT) / members.length)));
  const rows = Math.ceil(members.length / across);
  const [side, size] = [WIDTH / across, across > 60 ? 1 : 0.8];
  const paths = new Map<string, string>();
  const each = members.map(({ uid }) => states.get(uid) ?? '');
  // The members come the latest first.
  for (const [index, state] of each.toReversed().entries())
    paths.set(
      state,
      `${paths.get(state) ?? ''}M${index % across} ${Math.floor(index / across)}h${size}v${size}h-${size}z`,
    );
  const counts = Object.entries(tally(each.toSorted())).map(
    ([state, count]) => `${formatCount(count)} ${state}`,
  );
  return (
    <div className="crowd">
      <Stacked isName main={`${formatCount(members.length)} × ${members[0].kind}`} note={counts.join(', ')} />
      <svg
        width={WIDTH}
        height={Math.min(HEIGHT, rows * side)}
        viewBox={`0 0 ${across} ${rows}`}
        preserveAspectRatio="none"
        aria-hidden="true"
      >
        {[...paths].map(([state, d]) => (
          <path key={state} d={d} data-tone={state} />
        ))}
      </svg>
    </div>
  );
}
