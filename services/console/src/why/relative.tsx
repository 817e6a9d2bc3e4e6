import type { ObjectRef } from '@sexton/queries';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { describeObject, pathOf } from '../widgets/object-name.tsx';

/** Another object, in a line of text, with a link to its story. */
export function Relative({ object, state }: { object: ObjectRef; state?: string }): ReactNode {
  const name = <bdi>{describeObject(object)}</bdi>;
  return (
    <>
      {object.uid ? <Link to={pathOf('why', object.uid)}>{name}</Link> : name}{' '}
      <span className="muted">{state}</span>
    </>
  );
}
