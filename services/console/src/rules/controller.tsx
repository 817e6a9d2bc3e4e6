import type { WriteItem } from '@sexton/queries';
import type { ReactNode } from 'react';
import { useAnswer } from '../api/use-answer.ts';
import { Answer } from '../widgets/answer.tsx';
import { Code } from '../widgets/code.tsx';
import { type Column, LongTable } from '../widgets/long-table.tsx';
import { Empty } from '../widgets/notes.tsx';
import { ObjectName, objectColumn } from '../widgets/object-name.tsx';
import { Card } from '../widgets/page.tsx';
import { Stacked } from '../widgets/stacked.tsx';
import { withTimesSpelt } from '../widgets/time.tsx';

const MAX_SHOWN = 500;

const COLUMNS: readonly Column<WriteItem>[] = [
  objectColumn(),
  { header: 'For', className: 'optional', cell: ({ trigger }) => <ObjectName object={trigger} /> },
  {
    header: 'State',
    cell: ({ subject, state, detail }) => (
      <Stacked
        main={subject === 'downstream' ? state : `${subject}: ${state}`}
        note={withTimesSpelt(detail)}
        title={detail}
      />
    ),
  },
];

const keyOf = ({ trigger, subject, kind, namespace, name }: WriteItem): string =>
  [trigger.uid, subject, kind, namespace, name].join('/');

/** A controller is code, so there is nothing to edit here. */
export function Controller({ name }: { name: string }): ReactNode {
  return (
    <div className="columns">
      <Card title={`What the controller ${name} wants`}>
        <Answer to={useAnswer('generated', { rule: name, limit: MAX_SHOWN })}>
          {({ items, next }) => (
            <>
              {items.length === 0 ? (
                <Empty title="It has returned no object so far." />
              ) : (
                <LongTable label="What it wants" rows={items} keyOf={keyOf} columns={COLUMNS} />
              )}
              {next && (
                <p className="muted">
                  These are the latest {MAX_SHOWN}. <code>sexton generated</code> lists the rest.
                </p>
              )}
            </>
          )}
        </Answer>
      </Card>
      <Card title="Try new code">
        <p>
          A controller is written in TypeScript. This shows what a new version would have done differently:
        </p>
        <Code label="The command" text={'sexton backtest \\\n  --controller next.ts'} />
      </Card>
    </div>
  );
}
