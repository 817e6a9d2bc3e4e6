import type { Timeline } from '@sexton/queries';
import { AxisBottom, AxisLeft } from '@visx/axis';
import { Brush } from '@visx/brush';
import { scaleLinear, scaleTime } from '@visx/scale';
import { type ReactNode, useId } from 'react';
import { STATES } from '../widgets/state.tsx';
import { FORMATS, isLocalUtc } from '../widgets/time.tsx';
import type { MergedGap } from './merge-gaps.ts';

const MARGIN = { top: 8, right: 12, bottom: 34, left: 44 };
const AXIS = { hideAxisLine: true, hideTicks: true, tickLength: 4 };
const DAY_MS = 86_400_000;
const PX_PER_TICK = 130;
const MIN_PX_PER_TICK = 90;

export interface PlotProps {
  readonly timeline: Timeline;
  readonly gaps: readonly MergedGap[];
  readonly label: string;
  readonly width: number;
  readonly height: number;
  readonly onBrush: (since: string, until: string) => void;
}

export function Plot({ timeline, gaps, label, width, height, onBrush }: PlotProps): ReactNode {
  const { from, to, stepMs, slices } = timeline;
  const hatch = useId();
  const [right, bottom] = [width - MARGIN.left - MARGIN.right, height - MARGIN.top - MARGIN.bottom];
  const startMs = Math.floor(Date.parse(from) / stepMs) * stepMs;
  const endMs = (Math.floor(Date.parse(to) / stepMs) + 1) * stepMs;
  const x = scaleTime({ domain: [startMs, endMs], range: [0, right], clamp: true });
  const most = Math.max(4, ...slices.map(({ counts }) => Object.values(counts).reduce((a, b) => a + b, 0)));
  const y = scaleLinear({ domain: [0, most], range: [bottom, 0], nice: true });
  const barWidth = Math.max(1.5, x(startMs + stepMs) - 1);
  const [offered, yTicks] = [x.ticks(Math.max(2, right / PX_PER_TICK)), y.ticks(3).filter(Number.isInteger)];
  // The scale can give twice as many as it is asked for, and their labels would run together.
  const xTicks = offered.filter((_, index) => index % 2 === 0 || right / offered.length >= MIN_PX_PER_TICK);
  const zones = isLocalUtc(new Date(startMs)) ? (['utc'] as const) : (['local', 'utc'] as const);
  const tickText = (date: Date, zone: 'local' | 'utc'): string => {
    const { day, clock, precise } = FORMATS[zone];
    const minutes = clock.format(date).slice(0, 5);
    const text =
      endMs - startMs > DAY_MS
        ? `${day.format(date)} ${minutes}`
        : stepMs >= 15_000
          ? minutes
          : (stepMs >= 200 ? clock : precise).format(date);
    return zone === 'utc' ? `${text} UTC` : text;
  };

  return (
    <svg width={width} height={height} role="img" aria-label={label}>
      <pattern id={hatch} width={6} height={6} patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
        <rect className="hatch" width={2} height={6} />
      </pattern>
      <g transform={`translate(${MARGIN.left} ${MARGIN.top})`}>
        {yTicks.map((tick) => (
          <line key={tick} className="grid" x2={right} y1={y(tick)} y2={y(tick)} />
        ))}
        {gaps.map((gap) => (
          <rect
            key={gap.from}
            className="gap"
            x={x(new Date(gap.from))}
            width={Math.max(3, x(new Date(gap.to)) - x(new Date(gap.from)))}
            height={bottom}
            fill={`url(#${hatch})`}
          />
        ))}
        {slices.map(({ at, counts }) => (
          <g key={at} transform={`translate(${x(new Date(at))} 0)`}>
            {stack(counts, y, bottom).map(({ state, top, size }) => (
              <rect key={state} className="bar" data-tone={state} y={top} width={barWidth} height={size} />
            ))}
          </g>
        ))}
        <AxisLeft
          scale={y}
          tickValues={yTicks}
          tickFormat={(tick) => Intl.NumberFormat('en-US', { notation: 'compact' }).format(Number(tick))}
          {...AXIS}
        />
        {zones.map((zone, index) => (
          <AxisBottom
            key={zone}
            top={bottom + 13 * index}
            scale={x}
            tickValues={xTicks.filter((tick) => x(tick) < right - 24)}
            tickFormat={(tick) => tickText(tick as Date, zone)}
            {...AXIS}
          />
        ))}
        <Brush
          xScale={x}
          yScale={y}
          width={right}
          height={bottom}
          margin={MARGIN}
          resetOnEnd
          useWindowMoveEvents
          selectedBoxStyle={{ className: 'brushed' }}
          onBrushEnd={(bounds) => {
            if (!bounds) return;
            const first = Math.floor(bounds.x0 / stepMs) * stepMs;
            const last = Math.ceil(bounds.x1 / stepMs) * stepMs;
            onBrush(new Date(first).toISOString(), new Date(Math.max(last, first + stepMs)).toISOString());
          }}
        />
      </g>
    </svg>
  );
}

/** One failure among thousands of deletions must still show. */
function stack(
  counts: Readonly<Record<string, number>>,
  y: (count: number) => number,
  bottom: number,
): { state: string; top: number; size: number }[] {
  let top = bottom;
  return Object.keys(STATES).flatMap((state) => {
    const count = counts[state];
    if (!count) return [];
    const size = Math.max(2, bottom - y(count));
    top -= size;
    return { state, top, size };
  });
}
