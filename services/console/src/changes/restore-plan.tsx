import type { Restoration, RestoreItem } from '@sexton/queries';
import type { ReactNode } from 'react';
import { useAnswer } from '../api/use-answer.ts';
import { Answer } from '../widgets/answer.tsx';
import { BlindSpots, isRestricted } from '../widgets/blind-spots.tsx';
import { uidOf } from '../widgets/deletion-columns.tsx';
import { DETAILS_COLUMN, Details } from '../widgets/details.tsx';
import { groupBy } from '../widgets/group-by.ts';
import { type Column, LongTable } from '../widgets/long-table.tsx';
import { Empty, Note } from '../widgets/notes.tsx';
import { objectColumn } from '../widgets/object-name.tsx';
import { Card } from '../widgets/page.tsx';
import { Time, withTimesSpelt } from '../widgets/time.tsx';
import { formatCount } from '../widgets/words.ts';
import { DeletionsHint } from './at-time.tsx';
import { RestoreCommand } from './restore-command.tsx';

const RENEW_MS = 15_000;

/** What is lost comes first, so that nobody misses it under a long list. */
const SECTIONS = {
  lost: 'Cannot come back',
  create: 'To create, in this order',
  skipped: 'Skipped',
  restored: 'Already restored',
};

function sectionOf({ state, sealed, warnings }: RestoreItem): keyof typeof SECTIONS {
  if (warnings.some(({ code }) => code === 'restored')) return 'restored';
  // The command opens what is sealed.
  if (state === 'ready' || (state === 'incomplete' && sealed)) return 'create';
  return ['incomplete', 'no-body', 'lost'].includes(state) ? 'lost' : 'skipped';
}

function notesOn({ warnings }: RestoreItem): string {
  return withTimesSpelt(warnings.map(({ message }) => message).join(' '));
}

const COLUMNS: readonly Column<RestoreItem>[] = [
  objectColumn(),
  { header: 'Notes', className: 'notes', cell: (item) => <span className="two-lines">{notesOn(item)}</span> },
  { ...DETAILS_COLUMN, cell: (item) => item.warnings.length > 0 && DETAILS_COLUMN.cell(item) },
];

interface Props {
  readonly namespace: string;
  /** An instant, so that the command does later what the plan says now. */
  readonly at: string;
}

export function RestorePlan({ namespace, at }: Props): ReactNode {
  const answer = useAnswer('restore', { namespace, at }, { everyMs: RENEW_MS });
  return <Answer to={answer}>{(plan) => <Plan plan={plan} namespace={namespace} at={at} />}</Answer>;
}

function Plan({ plan: { items, unseen }, namespace, at }: Props & { plan: Restoration }): ReactNode {
  const sections = groupBy(items, sectionOf);
  const toCreate = sections.get('create') ?? [];
  const losesData = toCreate.some(({ warnings }) => warnings.some(({ code }) => code === 'data-lost'));
  return (
    <>
      <Card title={`Restore ${namespace}`} aside={<Time at={at} inline />}>
        <p>
          A restore creates what the namespace held at that time and now lacks. It does not undo edits to
          objects that still exist.
        </p>
        <BlindSpots unseen={unseen} />
        {losesData && (
          <Note tone="held">A claim comes back without its data. The notes below say which.</Note>
        )}
        {toCreate.length > 0 ? (
          <RestoreCommand
            namespace={namespace}
            at={at}
            items={toCreate}
            isRestricted={isRestricted(unseen)}
          />
        ) : items.length > 0 ? (
          <Note>There is nothing to create.</Note>
        ) : (
          <Empty
            title={`The log shows nothing that has gone since${isRestricted(unseen) ? ' and that you may get' : ''}.`}
          >
            Check the name of the namespace, and choose a time just before the deletion.{' '}
            <DeletionsHint namespace={namespace} />
          </Empty>
        )}
      </Card>
      {Object.entries(SECTIONS).map(([section, title]) => {
        const rows = sections.get(section);
        return (
          rows && (
            <Card key={section} title={`${title}: ${formatCount(rows.length)}`}>
              <LongTable label={title} className="short plan" rows={rows} keyOf={uidOf} columns={COLUMNS} />
            </Card>
          )
        );
      })}
      <Details among={items}>
        {(item) => (
          <p>
            <strong>{SECTIONS[sectionOf(item)].split(',')[0]}.</strong> {notesOn(item)}
          </p>
        )}
      </Details>
    </>
  );
}
