import type { Proposal } from '@sexton/controls';
import type { Status } from '@sexton/queries';
import { type ReactNode, useEffect, useRef } from 'react';
import { Link } from 'react-router';
import { useAnswer } from '../api/use-answer.ts';
import { Answer } from '../widgets/answer.tsx';
import { tally } from '../widgets/counts.ts';
import { DeletionList, uidOf } from '../widgets/deletion-columns.tsx';
import { type Column, LongTable } from '../widgets/long-table.tsx';
import { Note } from '../widgets/notes.tsx';
import { objectColumn } from '../widgets/object-name.tsx';
import { Card } from '../widgets/page.tsx';
import { Stacked } from '../widgets/stacked.tsx';
import { counted, formatCount } from '../widgets/words.ts';
import { Approve, type OnApproved, Released } from './approve.tsx';

/** A proposal decides again for each object, so it is asked for less often than other things. */
const PROPOSAL_MS = 15_000;

type Budget = Status['rules'][number]['budget'];

/** The holds that an approval can lift. */
const HOLDS: Readonly<Record<string, string>> = {
  budget: 'The rule went over its budget.',
  recreated: 'Something keeps creating it again.',
  'controller-owned': 'Its controller exists, and would make it again.',
  'trigger-replaced': "Its trigger's name now belongs to another object.",
  'trigger-never-seen': 'It names a trigger that the log never saw.',
  'restored-from-backup': 'It was restored from a backup, and the log never saw its trigger.',
  'rule-missing': 'Its rule has gone missing, and may not have been deleted on purpose.',
  'policy-unknown': 'Its Kyverno policy cannot be read, or was never seen.',
};

const REFUSED_COLUMNS: readonly Column<Proposal['refused'][number]>[] = [
  objectColumn(),
  {
    header: 'Reason',
    cell: ({ reason, detail }) => <Stacked main={detail} note={reason} title={detail} />,
  },
];

interface Props {
  readonly rule: string;
  /** By the status, which is asked for more often. */
  readonly count: number;
  readonly budget: Budget;
  readonly onApproved: OnApproved;
}

export function Wave({ rule, count, budget, onApproved }: Props): ReactNode {
  const answer = useAnswer('proposal', { rule }, { everyMs: PROPOSAL_MS });
  const { refetch } = answer;
  const known = useRef(count);
  useEffect(() => {
    if (known.current !== count) refetch({ cancelRefetch: false });
    known.current = count;
  }, [count, refetch]);
  return (
    <Card
      title={rule}
      aside={
        <>
          <Link to={`/rules?${new URLSearchParams({ rule })}`}>See the rule</Link>
          {answer.data && <Approve proposal={answer.data} onApproved={onApproved} />}
        </>
      }
    >
      <Answer to={answer}>
        {({ items, refused, resets, truncated }) => (
          <>
            {Object.entries(tally(items.flatMap(({ holds }) => holds))).map(([hold, held]) => (
              <Note key={hold} tone="held">
                <strong>{counted(held, 'object')}:</strong> {HOLDS[hold] ?? hold}{' '}
                {hold === 'budget' && budget && `That is ${formatCount(budget.max)} in ${budget.per}.`}
              </Note>
            ))}
            {items.length === 0 && resets.length > 0 && (
              <Note tone="held">The rule went over its budget, and deletes nothing until that is reset.</Note>
            )}
            {items.length > 0 && <Released items={items} label={`Objects that ${rule} holds for approval`} />}
            {truncated && <Note>These are as many as one approval can cover. The rest will follow.</Note>}
            {refused.length > 0 && (
              <>
                <h3>
                  No approval can release{' '}
                  {refused.length === 1 ? 'this one' : `these ${formatCount(refused.length)}`}
                </h3>
                <LongTable
                  label={`Objects that ${rule} holds for good`}
                  rows={refused}
                  keyOf={uidOf}
                  columns={REFUSED_COLUMNS}
                />
              </>
            )}
          </>
        )}
      </Answer>
    </Card>
  );
}

export function DryRunHolds({ rule }: { rule: string }): ReactNode {
  const filter = { rule, state: 'held' };
  return (
    <Card title={rule} aside={<Link to={`/deletions?${new URLSearchParams(filter)}`}>See all</Link>}>
      <Note>This rule is not enforced, so there is nothing to approve. These would be held if it were.</Note>
      <Answer to={useAnswer('deletions', { ...filter, limit: 100 })}>
        {({ items }) => <DeletionList label={`Objects that ${rule} would hold`} items={items} />}
      </Answer>
    </Card>
  );
}
