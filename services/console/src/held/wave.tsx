import type { Proposal } from '@sexton/controls';
import type { Status } from '@sexton/queries';
import { labelOfReason } from '@sexton/state/labels';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useAnswer } from '../api/use-answer.ts';
import { Answer } from '../widgets/answer.tsx';
import { tally } from '../widgets/counts.ts';
import { DeletionList } from '../widgets/deletion-columns.tsx';
import { groupBy } from '../widgets/group-by.ts';
import type { Column } from '../widgets/long-table.tsx';
import { More } from '../widgets/more.tsx';
import { Note } from '../widgets/notes.tsx';
import { Card } from '../widgets/page.tsx';
import { TwoLines } from '../widgets/stacked.tsx';
import { counted, formatCount } from '../widgets/words.ts';
import { Approve } from './approve.tsx';
import { HeldList } from './held-list.tsx';
import { Released } from './released.tsx';

const MAX_REHEARSED = 100;

type Refused = Proposal['refused'][number];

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

/** What is said over the objects that this approval does not cover, by their reason. */
const HEADINGS: Readonly<Record<string, (these: string) => string>> = {
  forbidden: (these) => `You may not approve ${these}`,
  paused: (these) => `Resuming will delete ${these}`,
  other: (these) => `No approval can release ${these}`,
};

const REFUSED_COLUMNS: readonly Column<Refused>[] = [
  {
    header: 'Reason',
    cell: ({ reason, detail }) => <TwoLines text={`${labelOfReason(reason)}: ${detail}`} />,
  },
];

/** `rule` is undefined if the reader may not see it. */
export function Wave({ name, rule }: { name: string; rule: Status['rules'][number] | undefined }): ReactNode {
  const answer = useAnswer('proposal', { rule: name });
  const budget = rule?.budget;
  return (
    <Card
      title={name}
      aside={
        <>
          {rule && <Link to={`/rules?${new URLSearchParams({ rule: name })}`}>See the rule</Link>}
          {answer.data && <Approve proposal={answer.data} />}
        </>
      }
    >
      <Answer to={answer}>
        {(proposal) => {
          const { items, refused, resets, truncated } = proposal;
          return (
            <>
              {Object.entries(tally(items.flatMap(({ holds }) => holds))).map(
                ([hold, held]) =>
                  hold !== 'paused' && (
                    <Note key={hold} tone="held">
                      <strong>{counted(held, 'object')}:</strong>{' '}
                      {HOLDS[hold] ?? `Also held for: ${labelOfReason(hold)}.`}{' '}
                      {hold === 'budget' && budget && `That is ${formatCount(budget.max)} in ${budget.per}.`}
                    </Note>
                  ),
              )}
              {items.length === 0 && resets.length > 0 && (
                <Note tone="held">
                  The rule went over its budget, and deletes nothing until that is reset.
                </Note>
              )}
              {items.length > 0 && (
                <Released proposal={proposal} label={`Objects that ${name} holds for approval`} />
              )}
              {truncated && <Note>These are as many as one approval can cover. The rest will follow.</Note>}
              <NotCovered rule={name} refused={refused} />
            </>
          );
        }}
      </Answer>
    </Card>
  );
}

function NotCovered({ rule, refused }: { rule: string; refused: readonly Refused[] }): ReactNode {
  const groups = groupBy(refused, ({ reason }) => (reason in HEADINGS ? reason : 'other'));
  return Object.entries(HEADINGS).map(([reason, headingOf]) => {
    const rows = groups.get(reason);
    if (!rows) return null;
    const heading = headingOf(rows.length === 1 ? 'this one' : `these ${formatCount(rows.length)}`);
    return (
      <div key={reason} className="contents">
        <h3>{heading}</h3>
        <HeldList label={`${rule}: ${headingOf('these')}`} rows={rows} columns={REFUSED_COLUMNS} />
      </div>
    );
  });
}

export function DryRunHolds({ rule, count }: { rule: string; count: number }): ReactNode {
  const filter = { rule, state: 'held' };
  return (
    <Card title={rule}>
      <Note>This rule is not enforced, so there is nothing to approve. These would be held if it were.</Note>
      <Answer to={useAnswer('deletions', { ...filter, limit: MAX_REHEARSED })}>
        {({ items }) => (
          <>
            <DeletionList label={`Objects that ${rule} would hold`} items={items} />
            <More count={count - items.length} to={`/deletions?${new URLSearchParams(filter)}`} />
          </>
        )}
      </Answer>
    </Card>
  );
}
