import type { ReactNode } from 'react';
import { Link, useNavigate, useParams } from 'react-router';
import { useAnswer } from '../api/use-answer.ts';
import { Answer } from './answer.tsx';
import { DELETION_COLUMNS, uidOf } from './deletion-columns.tsx';
import { LongTable } from './long-table.tsx';
import { Empty } from './notes.tsx';
import { type ObjectPage, objectColumn } from './object-name.tsx';
import { Card } from './page.tsx';
import { submitted } from './submitted.ts';
import { useQueryString } from './use-query-string.ts';

/** The object that the URL names, as `KIND/NAME` or by its uid. It is empty if there is none. */
export function useNamedObject(): { object: string; namespace: string | undefined } {
  return { object: useParams()['*'] ?? '', namespace: useQueryString()[0].namespace };
}

/** For a page about one object, while it has none. */
export function LookUp({ page }: { page: ObjectPage }): ReactNode {
  const [navigate, named] = [useNavigate(), useNamedObject()];
  const columns = DELETION_COLUMNS.with(0, objectColumn(page));
  const recent = useAnswer('deletions', { limit: 8 });
  return (
    <>
      <form
        className="card row"
        onSubmit={(event) => {
          const { object = '', namespace } = submitted(event);
          const path = object.split('/').map(encodeURIComponent).join('/');
          navigate(`/${page}/${path}${namespace ? `?${new URLSearchParams({ namespace })}` : ''}`);
        }}
      >
        <label className="grow">
          Object, as KIND/NAME or a uid
          <input
            name="object"
            required
            placeholder="deploy/web"
            defaultValue={named.object}
            spellCheck={false}
          />
        </label>
        <label>
          Namespace, if several have it
          <input name="namespace" defaultValue={named.namespace} spellCheck={false} />
        </label>
        <button type="submit" className="primary">
          Look up
        </button>
      </form>
      <Card title="The latest deletions" aside={<Link to="/deletions">See all</Link>}>
        <Answer to={recent}>
          {({ items }) =>
            items.length === 0 ? (
              <Empty title="Nothing has been deleted yet.">
                You can also look up an object that is still there.
              </Empty>
            ) : (
              <LongTable label="Latest deletions" className="" rows={items} keyOf={uidOf} columns={columns} />
            )
          }
        </Answer>
      </Card>
    </>
  );
}
