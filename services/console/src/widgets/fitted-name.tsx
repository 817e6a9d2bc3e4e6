import type { ObjectRef } from '@sexton/queries';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { describeObject, pathOf, qualifiedKind } from './object-name.tsx';
import './fitted-name.css';

/** The random suffix of a generated name, with its hyphen. */
const END_LENGTH = 6;

/** An object's name for a box of any width. If it does not fit it loses its middle, since siblings differ at the end. */
export function FittedName({ object, isLink = true }: { object: ObjectRef; isLink?: boolean }): ReactNode {
  const { uid, kind, namespace } = object;
  const name = object.name || (uid ?? '');
  const parts =
    name.length > 2 * END_LENGTH ? (
      <bdi>
        <span>{name.slice(0, -END_LENGTH)}</span>
        <span>{name.slice(-END_LENGTH)}</span>
      </bdi>
    ) : (
      <bdi>{name}</bdi>
    );
  return (
    <span className="stacked" title={describeObject({ ...object, kind: qualifiedKind(object) })}>
      {uid !== null && isLink ? (
        <Link className="name fitted" to={pathOf('why', uid)} aria-label={name}>
          {parts}
        </Link>
      ) : (
        <span className="name fitted">{parts}</span>
      )}
      <span className="muted">
        {kind}
        {namespace && ` in ${namespace}`}
      </span>
    </span>
  );
}
