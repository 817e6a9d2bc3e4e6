import type { ReactNode } from 'react';
import { tally } from '../widgets/counts.ts';
import { formatCount } from '../widgets/words.ts';
import type { Box } from './layout.ts';

const [WIDTH, HEIGHT, MAX_CELL] = [212, 62, 14];

/** Many objects in one box, with a cell for each. All the cells of one state are one path. */
export function Crowd({
  members,
  states,
}: {
  members: Box['members'];
  states: ReadonlyMap<string, string>;
}): ReactNode {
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
  return (
    <div className="crowd">
      <span className="stacked">
        <span className="name">
          {formatCount(members.length)} × {members[0].kind}
        </span>
        <span className="muted">
          {Object.entries(tally(each.toSorted()))
            .map(([state, count]) => `${formatCount(count)} ${state}`)
            .join(', ')}
        </span>
      </span>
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
