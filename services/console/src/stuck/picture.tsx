import type { Blocker, ObjectRef, StuckItem } from '@sexton/queries';
import { Box, Cog, OctagonAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { ObjectName } from '../widgets/object-name.tsx';
import { REASONS } from './reasons.ts';

const CONTROLLER_STATES = {
  running: { tone: 'good', label: 'running' },
  down: { tone: 'bad', label: 'no Pod is ready' },
  gone: { tone: 'bad', label: 'deleted' },
};

/** From the object that is stuck, through each that it waits for, to the blocker and its controller. */
export function Picture({ item, blocker }: { item: StuckItem; blocker: Blocker }): ReactNode {
  const { via, controller, reason } = blocker;
  const waiting = blocker.uid === item.uid ? via : [item, ...via];
  return (
    <ol className="waits" aria-label="What it waits for">
      {waiting.map((object, index) => (
        <Step key={object.uid} object={object} icon={<Box />} arrow={index > 0 && 'waits for'}>
          <span className="badge" data-tone="terminating">
            terminating
          </span>
        </Step>
      ))}
      <Step object={blocker} icon={<OctagonAlert />} arrow={waiting.length > 0 && 'waits for'} part="blocker">
        <span className="badge" data-tone="bad">
          {REASONS[reason]}
        </span>
      </Step>
      {controller && (
        <Step object={controller} icon={<Cog />} arrow="seems to need" part="controller">
          <span className="badge" data-tone={CONTROLLER_STATES[controller.state].tone}>
            controller: {CONTROLLER_STATES[controller.state].label}
          </span>
        </Step>
      )}
    </ol>
  );
}

interface StepProps {
  readonly object: ObjectRef;
  readonly icon: ReactNode;
  /** The words on the arrow that leads to it. The first has none. */
  readonly arrow: string | false;
  readonly part?: 'blocker' | 'controller';
  readonly children: ReactNode;
}

function Step({ object, icon, arrow, part, children }: StepProps): ReactNode {
  return (
    <li data-part={part}>
      {arrow && <span className="waits-arrow">{arrow}</span>}
      <div className="waits-box">
        {icon}
        <div>
          <ObjectName object={object} />
          {children}
        </div>
      </div>
    </li>
  );
}
