import type { Family, Frame } from '@sexton/queries';
import { RefreshCw } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useEffectEvent, useMemo, useState } from 'react';
import { Link } from 'react-router';
import { useAnswer } from '../api/use-answer.ts';
import { useStatus } from '../api/use-status.ts';
import { type Column, LongTable } from '../widgets/long-table.tsx';
import { LookUp, useNamedObject } from '../widgets/look-up.tsx';
import { Empty, Limits, Note } from '../widgets/notes.tsx';
import { describeObject, pathOf } from '../widgets/object-name.tsx';
import { Card, PageHead } from '../widgets/page.tsx';
import { Stacked } from '../widgets/stacked.tsx';
import { Time, withTimesSpelt } from '../widgets/time.tsx';
import { useQueryString } from '../widgets/use-query-string.ts';
import { counted } from '../widgets/words.ts';
import { Controls } from './controls.tsx';
import { FrameTime } from './frame-time.tsx';
import { Graph } from './graph.tsx';
import { layOut } from './layout.ts';
import { hasHappenedBy, indexAt, statesAt } from './moment.ts';
import './time-travel.css';

/** Browsers limit how often a page may change its URL. */
const SETTLE_MS = 200;

const positionOf = ({ position }: Frame): number => position;

export function TimeTravel(): ReactNode {
  const named = useNamedObject();
  const answer = useAnswer('family', named, { enabled: named.object !== '', everyMs: false });
  const { isExported } = useStatus();
  const root = answer.data?.nodes.find(({ uid }) => uid === answer.data.root);
  return (
    <>
      {root ? (
        <PageHead
          title={`Around ${describeObject(root)}`}
          aside={
            <>
              {!isExported && (
                <button type="button" onClick={() => answer.refetch()}>
                  <RefreshCw /> Read again
                </button>
              )}
              <Link className="button" to={pathOf('why', root.uid)}>
                Why?
              </Link>
            </>
          }
        >
          {counted(answer.data?.nodes.length ?? 0, 'object')}
          {!isExported && (
            <>
              , as the log had them at <Time at={new Date(answer.dataUpdatedAt).toISOString()} inline />
            </>
          )}
          .
        </PageHead>
      ) : (
        <PageHead title="Time travel">
          Step through what happened to an object, its owners and its downstreams.
        </PageHead>
      )}
      <LookUp page="time-travel" answer={answer}>
        {(family) => <Playback key={family.root} family={family} />}
      </LookUp>
    </>
  );
}

function Playback({ family }: { family: Family }): ReactNode {
  const { root, nodes, frames, truncated, unseen } = family;
  const [{ at }, change] = useQueryString();
  const [moved, setMoved] = useState<number>();
  const position = moved ?? (/^\d+$/.test(at ?? '') ? Number(at) : undefined);
  const index = useMemo(() => indexAt(family, position), [family, position]);
  const picture = useMemo(() => layOut(family), [family]);
  const states = useMemo(() => statesAt(family, index), [family, index]);
  const hasHappened = useMemo(() => hasHappenedBy(frames, index), [frames, index]);
  const names = useMemo(() => new Map(nodes.map((node) => [node.uid, describeObject(node)])), [nodes]);
  const onMove = useCallback(
    (to: number) => setMoved(frames[Math.max(0, Math.min(to, frames.length - 1))]?.position),
    [frames],
  );

  const publish = useEffectEvent(() => change({ at: String(moved) }, true));
  useEffect(() => {
    if (moved === undefined) return undefined;
    const timer = setTimeout(publish, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [moved]);

  const frame = frames[index];
  if (!frame)
    return (
      <Empty title="The log has no record of it any more.">
        Open an export that was made before it was pruned.
      </Empty>
    );
  const columns: Column<Frame>[] = [
    {
      header: 'Record',
      className: 'position',
      cell: ({ position }) => (
        <button type="button" className="link" onClick={() => setMoved(position)}>
          #{position}
        </button>
      ),
    },
    {
      header: 'What happened',
      cell: ({ uid, type, summary, actor }) => (
        <Stacked
          main={withTimesSpelt(summary)}
          note={`${actor ? 'who deleted it' : type} · ${names.get(uid)}`}
          title={summary}
        />
      ),
    },
    { header: 'When', className: 'when optional', cell: (frame) => <FrameTime frame={frame} /> },
  ];
  return (
    <>
      <Limits unseen={unseen.filter(({ code }) => code !== 'kinds')} />
      {truncated && (
        <Note tone="held">
          There is more than one picture can hold, so the earliest and furthest are left out.
        </Note>
      )}
      <div className="card">
        <Controls frame={frame} index={index} count={frames.length} onMove={onMove} />
        <p className="caption">
          {frame.state === null && !frame.actor && <span className="muted">{names.get(frame.uid)}: </span>}
          {withTimesSpelt(frame.summary)}
        </p>
        <Graph {...{ picture, root, frame, states, hasHappened }} />
        <p className="links muted small">
          <span data-link="owner">owner</span>
          <span data-link="trigger">trigger</span>
          <span data-link="namespace">Namespace or CRD</span>
        </p>
      </div>
      <Card title="Records">
        {frames.some((each, place) => each.position < (frames[place - 1]?.position ?? 0)) && (
          <p className="muted small">
            These are in the order in which they happened. Sexton recorded some of them in another order.
          </p>
        )}
        <LongTable label="The records" rows={frames} keyOf={positionOf} columns={columns} current={index} />
      </Card>
    </>
  );
}
