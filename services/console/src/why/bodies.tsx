import type { Why } from '@sexton/queries';
import type { ReactNode } from 'react';
import { useAnswer } from '../api/use-answer.ts';
import { Answer } from '../widgets/answer.tsx';
import { Choice } from '../widgets/choice.tsx';
import { Code } from '../widgets/code.tsx';
import { Empty, Note } from '../widgets/notes.tsx';
import { Card } from '../widgets/page.tsx';
import { useQueryString } from '../widgets/use-query-string.ts';
import { Changes } from './changes.tsx';

const VIEWS = { body: 'Last body', changes: 'Changes', restore: 'Restore manifest' };
const LEFT_STATES = ['terminating', 'deleted', 'already-absent', 'presumed-deleted', 'observed'];

export function Bodies({ why: { uid, state } }: { why: Why }): ReactNode {
  const [query, change] = useQueryString();
  const view = query.view === 'changes' || query.view === 'restore' ? query.view : 'body';
  return (
    <Card
      title="The object"
      aside={
        <Choice
          label="View"
          options={VIEWS}
          value={view}
          onChoose={(view) => change({ view, before: undefined }, true)}
        />
      }
    >
      {view === 'body' && <LastBody uid={uid} />}
      {view === 'changes' && <Changes uid={uid} />}
      {view === 'restore' &&
        (LEFT_STATES.includes(state) ? (
          <Restoration uid={uid} />
        ) : (
          <Empty title="It has not been deleted, so there is nothing to restore." />
        ))}
    </Card>
  );
}

function LastBody({ uid }: { uid: string }): ReactNode {
  return (
    <Answer to={useAnswer('history', { object: uid, limit: 1 })}>
      {({ yaml }) =>
        yaml ? <Code label="The last body" text={yaml} /> : <Empty title="The log has no body for it." />
      }
    </Answer>
  );
}

function Restoration({ uid }: { uid: string }): ReactNode {
  return (
    <Answer to={useAnswer('restore', { object: uid, yaml: true })}>
      {({ items }) => {
        const item = items.find((each) => each.uid === uid);
        return (
          <>
            {item?.warnings.map(({ code, message }) => (
              <Note key={code + message} tone="held">
                {message}
              </Note>
            ))}
            {item?.yaml && (
              <>
                <Code label="The restore manifest" text={item.yaml} />
                <p className="muted small">
                  Give it to <code>kubectl create -f -</code>, or run{' '}
                  <code>sexton restore {uid} --apply</code>, which also records it. <code>--cascade</code>{' '}
                  adds what went with it.
                </p>
              </>
            )}
          </>
        );
      }}
    </Answer>
  );
}
