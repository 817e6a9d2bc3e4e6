import type { Frame } from '@sexton/queries';
import { type ReactNode, useEffect, useRef } from 'react';
import { ObjectName } from '../widgets/object-name.tsx';
import { Scroller } from '../widgets/scroller.tsx';
import { State } from '../widgets/state.tsx';
import { Crowd } from './crowd.tsx';
import type { Line, Picture } from './layout.ts';

interface Props {
  readonly picture: Picture;
  readonly root: string;
  readonly frame: Frame;
  readonly states: ReadonlyMap<string, string>;
  readonly hasHappened: (position: number) => boolean;
}

export function Graph({ picture, root, frame, states, hasHappened }: Props): ReactNode {
  const { boxes, lines, width, height } = picture;
  const scroller = useRef<HTMLElement>(null);
  const touched = boxes.find(({ members }) => members.some(({ uid }) => uid === frame.uid));
  useEffect(() => {
    const element = scroller.current;
    if (!element || !touched) return;
    const into = (offset: number, size: number, start: number, length: number): number =>
      Math.min(start - 12, Math.max(offset, start + length + 12 - size));
    element.scrollTo(
      into(element.scrollLeft, element.clientWidth, touched.x, touched.width),
      into(element.scrollTop, element.clientHeight, touched.y, touched.height),
    );
  }, [touched]);

  const isStanding = ({ edges }: Line): boolean =>
    edges.some(
      ({ since, until, to }) =>
        hasHappened(since) && !(until !== null && hasHappened(until)) && states.get(to) !== 'gone',
    );
  return (
    <Scroller ref={scroller} label="The graph" className="graph">
      <div style={{ width, height }}>
        <svg width={width} height={height} aria-hidden="true">
          {lines.map((line) => (
            <path
              key={line.id}
              d={curveOf(line)}
              data-link={line.edges[0].link}
              data-standing={isStanding(line)}
            />
          ))}
        </svg>
        <ul>
          {boxes.map((box) => {
            const { id, members, x: left, y: top, width, height } = box;
            const state = states.get(members[0].uid) ?? '';
            return (
              <li
                key={id}
                style={{ left, top, width, height }}
                data-state={members.length > 1 ? undefined : state}
                data-root={id === root || undefined}
                aria-current={box === touched || undefined}
              >
                {members.length > 1 ? (
                  <Crowd members={members} states={states} />
                ) : (
                  <>
                    <ObjectName object={members[0]} />
                    <State state={state} />
                  </>
                )}
                <span className="spoken">
                  {lines
                    .filter(({ to }) => to === box)
                    .map(({ from, edges }) => `Its ${edges[0].link} is ${from.members[0].name}. `)}
                </span>
              </li>
            );
          })}
        </ul>
      </div>
    </Scroller>
  );
}

function curveOf({ from, to }: Line): string {
  const [x1, y1, x2, y2] = [from.x + from.width, from.y + from.height / 2, to.x, to.y + to.height / 2];
  return `M${x1} ${y1}C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`;
}
