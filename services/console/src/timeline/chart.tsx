import { labelOf } from '@sexton/state/labels';
import { type ReactNode, useState } from 'react';
import { STATES } from '../widgets/state.tsx';
import { Time } from '../widgets/time.tsx';
import { counted, formatCount } from '../widgets/words.ts';
import { mergeGaps } from './merge-gaps.ts';
import { Plot, type PlotProps } from './plot.tsx';
import './timeline.css';

const MAX_GAPS_LISTED = 50;

interface Props extends Pick<PlotProps, 'timeline' | 'height' | 'onBrush'> {
  readonly onState: (state: string) => void;
}

/** Deletions over time by state, with the gaps in the record. */
export function Chart({ timeline, height, onBrush, onState }: Props): ReactNode {
  const [width, setWidth] = useState(0);
  const [measure] = useState(() => (element: HTMLDivElement) => {
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  });
  const gaps = mergeGaps(timeline.gaps);
  const totals = Object.keys(STATES)
    .map((state) => ({
      state,
      count: timeline.slices.reduce((sum, { counts }) => sum + (counts[state] ?? 0), 0),
    }))
    .filter(({ count }) => count > 0);
  const label = `Deletions over time: ${totals.map(({ state, count }) => `${count} ${labelOf(state)}`).join(', ') || 'none'}`;
  return (
    <div className="chart">
      <div ref={measure} className="plot" style={{ height: timeline.from < timeline.to ? height : 0 }}>
        {width > 0 && timeline.from < timeline.to && (
          <Plot {...{ timeline, gaps, label, width, height, onBrush }} />
        )}
      </div>
      <div className="legend">
        {totals.map(({ state, count }) => (
          <button
            key={state}
            type="button"
            data-tone={state}
            title={STATES[state]}
            onClick={() => onState(state)}
          >
            {labelOf(state)} <b>{formatCount(count)}</b>
          </button>
        ))}
        <span className="muted">
          {totals.length === 0 ? 'No deletion in this time.' : 'Drag across the chart to look closer.'}
        </span>
      </div>
      {gaps.length > 0 && (
        <details className="gaps">
          <summary>
            {counted(gaps.length, 'gap')} in the record, drawn hatched. What was made and deleted in one is
            missing.
          </summary>
          <ul>
            {gaps.length > MAX_GAPS_LISTED && (
              <li>
                For the {counted(gaps.length - MAX_GAPS_LISTED, 'earlier gap')}, choose an earlier period.
              </li>
            )}
            {gaps.slice(-MAX_GAPS_LISTED).map(({ from, to, message }) => (
              <li key={from}>
                <Time at={from} inline /> to <Time at={to} inline />: {message}
              </li>
            ))}
          </ul>
        </details>
      )}
    </div>
  );
}
