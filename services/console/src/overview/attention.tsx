import type { DeletionItem, Status, StuckItem } from '@sexton/queries';
import type { ReactNode } from 'react';
import { useAnswer } from '../api/use-answer.ts';
import { Answer } from '../widgets/answer.tsx';
import { countIn, countOpen } from '../widgets/counts.ts';
import { uidOf } from '../widgets/deletion-columns.tsx';
import { type Column, LongTable } from '../widgets/long-table.tsx';
import { More } from '../widgets/more.tsx';
import { Empty } from '../widgets/notes.tsx';
import { objectColumn } from '../widgets/object-name.tsx';
import { Card } from '../widgets/page.tsx';
import { TwoLines } from '../widgets/stacked.tsx';
import { Time } from '../widgets/time.tsx';

const OF_EACH = 20;
const STUCK_MS = 5000;

type Row = Pick<DeletionItem, 'uid' | 'group' | 'kind' | 'namespace' | 'name' | 'detail' | 'at'>;

const COLUMNS: readonly Column<Row>[] = [
  objectColumn(),
  { header: 'Reason', cell: ({ detail }) => <TwoLines text={detail} /> },
  { header: 'Since', className: 'when optional', cell: ({ at }) => <Time at={at} /> },
];

/** What is failing, what is stuck, and what is held, in that order: a wave must not hide a failure. */
export function Attention({ status }: { status: Status }): ReactNode {
  const failing = useAnswer('deletions', { state: 'failing', limit: OF_EACH });
  const isLeaving = countOpen(status, 'terminating') > 0;
  const stuck = useAnswer('stuck', {}, { everyMs: STUCK_MS, enabled: isLeaving });
  const { waiting, waitingCount } = status.generation;
  const stuckRows = (isLeaving && stuck.data?.items.map(toRow)) || [];
  const finalized = waiting.flatMap(({ since, uid, ...rest }) =>
    stuckRows.some((row) => row.uid === uid) ? [] : { ...rest, uid: uid ?? '', at: since },
  );
  const holders = [
    ...new Set(status.open.flatMap(({ rule, state }) => (state === 'held' && rule) || [])),
  ].filter((rule) => !status.dryRunRules.includes(rule));
  const answers = [failing, ...(isLeaving ? [stuck] : [])];
  const isCalm = countOpen(status, 'failing') + stuckRows.length + finalized.length + holders.length === 0;
  return (
    <Card title="Failing, stuck or held">
      <Answer<unknown>
        to={answers.find(({ error }) => error) ?? answers.find(({ data }) => !data) ?? failing}
      >
        {() =>
          isCalm ? (
            <Empty
              title={`Nothing ${status.caller?.mayViewAll === false ? 'that you may see ' : ''}needs a person.`}
            >
              No deletion is failing, held, or over a minute in terminating.
            </Empty>
          ) : (
            <>
              <Section
                title="Failing"
                rows={failing.data?.items ?? []}
                count={countOpen(status, 'failing')}
                to="/deletions?state=failing"
              />
              <Section
                title="Stuck, the oldest first"
                rows={stuckRows}
                count={stuckRows.length}
                to="/stuck"
              />
              <Section
                title="Waiting for Sexton's finalizer"
                rows={finalized}
                count={finalized.length + waitingCount - waiting.length}
                to="/stuck"
              />
              {holders.map((rule) => (
                <HeldBy key={rule} rule={rule} status={status} />
              ))}
            </>
          )
        }
      </Answer>
    </Card>
  );
}

function HeldBy({ rule, status }: { rule: string; status: Status }): ReactNode {
  const count = countIn(status.open, (row) => row.rule === rule && row.state === 'held');
  return (
    <Answer to={useAnswer('deletions', { state: 'held', rule, limit: OF_EACH })}>
      {({ items }) => <Section title={`Held by the rule ${rule}`} rows={items} count={count} to="/held" />}
    </Answer>
  );
}

interface SectionProps {
  readonly title: string;
  readonly rows: readonly Row[];
  /** How many there are in all, and the page that has them. */
  readonly count: number;
  readonly to: string;
}

function Section({ title, rows, count, to }: SectionProps): ReactNode {
  const shown = rows.slice(0, OF_EACH);
  return (
    shown.length > 0 && (
      <>
        <h3>{title}</h3>
        <LongTable label={title} rows={shown} keyOf={uidOf} columns={COLUMNS} />
        <More count={count - shown.length} to={to} />
      </>
    )
  );
}

function toRow({ since, blockers, ...object }: StuckItem): Row {
  return { ...object, at: since, detail: blockers.map(({ detail }) => detail).join(' ') };
}
