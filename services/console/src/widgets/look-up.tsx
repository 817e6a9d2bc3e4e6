import type { SearchPage } from '@sexton/queries';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, useNavigate, useParams } from 'react-router';
import { isTransient } from '../api/ask.ts';
import { useAnswer } from '../api/use-answer.ts';
import { Answer, Failure } from './answer.tsx';
import { DELETION_COLUMNS, uidOf } from './deletion-columns.tsx';
import { type Column, LongTable } from './long-table.tsx';
import { Empty, Limits } from './notes.tsx';
import { type ObjectPage, objectColumn } from './object-name.tsx';
import { Card } from './page.tsx';
import { State } from './state.tsx';
import { submitted } from './submitted.ts';
import { Time } from './time.tsx';
import { useQueryString } from './use-query-string.ts';
import { counted } from './words.ts';

const MAX_MATCHES = 200;

/** The object that the URL names, as `KIND/NAME` or by its uid. It is empty if there is none. */
export function useNamedObject(): { object: string; namespace: string | undefined } {
  return { object: useParams()['*'] ?? '', namespace: useQueryString()[0].namespace };
}

/** The path that looks some text up. */
export function lookUpPath(page: ObjectPage, object: string, namespace?: string): string {
  const path = object.split('/').map(encodeURIComponent).join('/');
  return `/${page}/${path}${namespace ? `?${new URLSearchParams({ namespace })}` : ''}`;
}

interface Props<Reply> {
  readonly page: ObjectPage;
  readonly answer: UseQueryResult<Reply>;
  readonly children: (reply: Reply) => ReactNode;
}

/** Shows the answer about the object that the URL names. If that is not exactly one object, it helps to find one. */
export function LookUp<Reply>({ page, answer, children }: Props<Reply>): ReactNode {
  const [navigate, named] = [useNavigate(), useNamedObject()];
  const refusal = answer.isLoadingError && !isTransient(answer.error) && answer.error;
  if (named.object !== '' && !refusal) return <Answer to={answer}>{children}</Answer>;
  return (
    <>
      <form
        key={JSON.stringify(named)}
        className="card row"
        onSubmit={(event) => {
          const { object = '', namespace } = submitted(event);
          navigate(lookUpPath(page, object, namespace));
        }}
      >
        <label className="grow">
          Object, as KIND/NAME, a part of its name, or a uid
          <input
            name="object"
            required
            placeholder="deploy/web"
            defaultValue={named.object}
            spellCheck={false}
          />
        </label>
        <label>
          Namespace, if you know it
          <input name="namespace" defaultValue={named.namespace} spellCheck={false} />
        </label>
        <button type="submit" className="primary">
          Look up
        </button>
      </form>
      {refusal ? <Matches page={page} refusal={refusal} /> : <LatestDeletions page={page} />}
    </>
  );
}

function Matches({ page, refusal }: { page: ObjectPage; refusal: Error }): ReactNode {
  const { object, namespace } = useNamedObject();
  const slash = object.indexOf('/');
  const [kind, name] = [slash > 0 ? object.slice(0, slash) : undefined, object.slice(slash + 1)];
  const answer = useAnswer('search', { kind, name, namespace, limit: MAX_MATCHES }, { everyMs: 10_000 });
  const columns: Column<SearchPage['items'][number]>[] = [
    { ...objectColumn(page), className: '' },
    {
      header: 'State',
      className: 'state',
      cell: ({ goneAt }) => <State state={goneAt ? 'gone' : 'alive'} />,
    },
    {
      header: 'Gone since',
      className: 'when optional',
      cell: ({ goneAt }) => goneAt && <Time at={goneAt} />,
    },
  ];
  return (
    <Answer to={answer}>
      {({ items, next, unseen }) =>
        items.length > 0 ? (
          <Card title={`${next ? 'The latest ' : ''}${counted(items.length, 'match', 'matches')}`}>
            <LongTable label="Matches" className="tall" rows={items} keyOf={uidOf} columns={columns} />
            {next && (
              <p className="muted">There may be more. Give more of the name, a kind or a namespace.</p>
            )}
            <Limits unseen={unseen} />
          </Card>
        ) : kind ? (
          <Failure error={refusal} />
        ) : (
          <div className="card">
            <Empty
              title={`No object${namespace ? ` in ${namespace}` : ''} has "${name}" in its name, or as its uid.`}
            />
            <Limits unseen={unseen} />
          </div>
        )
      }
    </Answer>
  );
}

function LatestDeletions({ page }: { page: ObjectPage }): ReactNode {
  const columns = DELETION_COLUMNS.with(0, objectColumn(page));
  return (
    <Card title="The latest deletions" aside={<Link to="/deletions">See all</Link>}>
      <Answer to={useAnswer('deletions', { limit: 8 })}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty title="There is no deletion to show yet.">
              You can also look up an object that is still there.
            </Empty>
          ) : (
            <LongTable label="Latest deletions" className="" rows={items} keyOf={uidOf} columns={columns} />
          )
        }
      </Answer>
    </Card>
  );
}
