import type { ObjectRef } from '@sexton/queries';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Column } from './long-table.tsx';

const KEPT_AT_END = 6;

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
  const { uid, kind, namespace } = object;
  const name = <Name text={object.name || (uid ?? '')} />;
  return (
    <span className="stacked" title={describeObject({ ...object, kind: qualifiedKind(object) })}>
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

/** Where there is no room for all of it, it loses its middle, since siblings differ at the end. */
function Name({ text }: { text: string }): ReactNode {
  if (text.length <= 2 * KEPT_AT_END) return <bdi>{text}</bdi>;
  return (
    <bdi className="keeps-end" data-end={text.slice(-KEPT_AT_END)}>
      <span>
        {text.slice(0, -KEPT_AT_END)}
        <span>{text.slice(-KEPT_AT_END)}</span>
      </span>
    </bdi>
  );
}

export function objectColumn(page?: ObjectPage | null): Column<ObjectRef> {
  return { header: 'Object', className: 'object', cell: (item) => <ObjectName object={item} page={page} /> };
}

/** `Deployment.apps`, or the kind alone in the core group. */
export function qualifiedKind({ kind, group }: { kind: string; group: string }): string {
  return group ? `${kind}.${group}` : kind;
}
