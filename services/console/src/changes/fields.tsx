import type { FieldChange } from '@sexton/queries';
import type { ReactNode } from 'react';

/** A field's old and new value. A redacted one cannot be compared, and comes as the same twice. */
export function Values({ before, after }: FieldChange): ReactNode {
  if (before === after) return <span className="muted">may have changed: the value is redacted</span>;
  return (
    <span className="values">
      {before === null ? <span className="muted">not set</span> : <del>{before}</del>}{' '}
      <span aria-hidden>→</span>
      <span className="spoken">became</span>{' '}
      {after === null ? <span className="muted">removed</span> : <ins>{after}</ins>}
    </span>
  );
}

export function FieldList({ fields }: { fields: readonly FieldChange[] }): ReactNode {
  return (
    <dl className="fields">
      {fields.map((field) => (
        <div key={field.path}>
          <dt>
            <code>{field.path}</code>{' '}
            {field.managers.length > 0 && (
              <span className="muted small">by {field.managers.join(' or ')}</span>
            )}
          </dt>
          <dd>
            <Values {...field} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
