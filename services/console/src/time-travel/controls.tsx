import type { Frame } from '@sexton/queries';
import { ChevronLeft, ChevronRight, Pause, Play } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { formatCount } from '../widgets/words.ts';
import { FrameTime } from './frame-time.tsx';

const FRAME_MS = 450;
/** A long story plays several records at a step, and so ends within a minute. */
const MAX_STEPS = 120;

interface Props {
  readonly frame: Frame;
  readonly index: number;
  readonly count: number;
  readonly onMove: (index: number) => void;
}

export function Controls({ frame, index, count, onMove }: Props): ReactNode {
  const [wantsToPlay, setWantsToPlay] = useState(false);
  const isPlaying = wantsToPlay && index < count - 1;
  useEffect(() => {
    if (!isPlaying) return setWantsToPlay(false);
    const timer = setTimeout(() => onMove(index + Math.ceil(count / MAX_STEPS)), FRAME_MS);
    return () => clearTimeout(timer);
  }, [isPlaying, index, count, onMove]);
  const move = (to: number): void => {
    setWantsToPlay(false);
    onMove(to);
  };
  return (
    <div className="controls">
      <div className="row">
        <button type="button" aria-label="The record before" onClick={() => move(index - 1)}>
          <ChevronLeft />
        </button>
        <button
          type="button"
          aria-label={isPlaying ? 'Stop' : 'Play'}
          onClick={() => {
            if (index === count - 1) onMove(0);
            setWantsToPlay(!isPlaying);
          }}
        >
          {isPlaying ? <Pause /> : <Play />}
        </button>
        <button type="button" aria-label="The next record" onClick={() => move(index + 1)}>
          <ChevronRight />
        </button>
        <input
          type="range"
          className="grow"
          aria-label="Place in the log"
          aria-valuetext={`Record ${frame.position}: ${frame.summary}`}
          min={0}
          max={count - 1}
          value={index}
          onChange={(event) => move(event.target.valueAsNumber)}
        />
        <span className="muted">
          {formatCount(index + 1)} of {formatCount(count)}
        </span>
      </div>
      <p className="now">
        <b>#{frame.position}</b> <FrameTime frame={frame} inline />
      </p>
    </div>
  );
}
