import type { ChangeItem } from '@sexton/queries';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { Note } from '../widgets/notes.tsx';
import { describeObject, pathOf } from '../widgets/object-name.tsx';
import { Facts } from '../widgets/page.tsx';
import { Time } from '../widgets/time.tsx';
import { ChangeBadge } from './change-table.tsx';
import { FieldList } from './fields.tsx';

/** The API gives no more fields of one object. */
const MAX_FIELDS = 100;

export function ChangeDetails({ item }: { item: ChangeItem }): ReactNode {
  const { uid, change, at, topOwner, managers, fields } = item;
  return (
    <>
      <Facts
        facts={{
          Change: <ChangeBadge change={change} />,
          When: <Time at={at} inline />,
          'Top owner': topOwner && describeObject(topOwner),
          Managers: managers.length > 0 && (
            <>
              {managers.join(', ')}
              <p className="muted small">
                A manager is what a client calls itself, and not who was using it.
              </p>
            </>
          ),
        }}
      />
      {fields.length > 0 && <FieldList fields={fields} />}
      {fields.length >= MAX_FIELDS && (
        <Note>These are only the first {MAX_FIELDS} fields. Its versions have all.</Note>
      )}
      <div className="row">
        {change === 'deleted' && (
          <Link className="button" to={pathOf('why', uid)}>
            Why it went
          </Link>
        )}
        <Link className="button" to={`${pathOf('why', uid)}?view=changes`}>
          Each of its versions
        </Link>
      </div>
    </>
  );
}
