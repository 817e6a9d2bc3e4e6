import type { ObjectRef } from '@sexton/audit';
import type { ReactNode } from 'react';
import { Link } from 'react-router';

export type ObjectPage = 'why' | 'time-travel';

export function pathOf(page: ObjectPage, uid: string): string {
  return `/${page}/${encodeURIComponent(uid)}`;
}

export function describeObject({ kind, namespace, name }: ObjectRef): string {
  return `${kind} ${namespace === '' ? name : `${namespace}/${name}`}`;
}

/** The name, which leads to the object's story, over its kind and namespace. */
export function ObjectName({
  object,
  page = 'why',
}: {
  object: ObjectRef;
  page?: ObjectPage | null;
}): ReactNode {
  const { uid, kind, group, namespace } = object;
  const name = <bdi>{object.name || uid}</bdi>;
  return (
    <span className="stacked" title={describeObject({ ...object, kind: group ? `${kind}.${group}` : kind })}>
      {uid === null || page === null ? (
        <span className="name">{name}</span>
      ) : (
        <Link className="name" to={pathOf(page, uid)}>
          {name}
        </Link>
      )}
      <span className="muted">
        {kind}
        {namespace && ` in ${namespace}`}
      </span>
    </span>
  );
}
