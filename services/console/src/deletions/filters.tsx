import { type ReactNode, useEffect, useId, useRef } from 'react';
import { useStatus } from '../api/use-status.ts';
import { qualifiedKind } from '../widgets/object-name.tsx';
import { STATES } from '../widgets/state.tsx';
import { submitted } from '../widgets/submitted.ts';
import { useQueryString } from '../widgets/use-query-string.ts';
import { zoned } from './zoned.ts';

export const FIELDS = ['name', 'kind', 'namespace', 'state', 'rule', 'actor', 'since', 'until'] as const;

const CLEARED = Object.fromEntries([...FIELDS, 'open'].map((name) => [name, undefined]));

export function Filters(): ReactNode {
  const [query, change] = useQueryString();
  const { kinds = [], rules = [] } = useStatus().status ?? {};
  return (
    <search>
      <form
        className="filters"
        onSubmit={(event) => {
          const typed = submitted(event);
          const [since, until] = [typed.since, typed.until].map((text = '') => zoned(text, new Date()));
          change({ ...typed, since, until });
        }}
      >
        <Field name="name" label="Name contains" />
        <Field name="kind" label="Kind" options={kinds.map(qualifiedKind)} />
        <Field name="namespace" label="Namespace" />
        <Field name="state" label="State" options={Object.keys(STATES)} />
        <Field name="rule" label="Rule" options={rules.map(({ name }) => name)} />
        <Field name="actor" label="Deleted by" />
        <Field name="since" label="From" hint="2h, or 14:30" />
        <Field name="until" label="To" hint="now" />
        <div className="row">
          <button type="submit" className="primary">
            Search
          </button>
          <button type="reset" onClick={() => FIELDS.some((name) => query[name]) && change(CLEARED)}>
            Clear
          </button>
        </div>
      </form>
    </search>
  );
}

interface FieldProps {
  readonly name: string;
  readonly label: string;
  readonly hint?: string;
  readonly options?: readonly string[];
}

/** It follows the URL, which the chart and the Back button change too. */
function Field({ name, label, hint, options }: FieldProps): ReactNode {
  const [list, input] = [useId(), useRef<HTMLInputElement>(null)];
  const value = useQueryString()[0][name] ?? '';
  useEffect(() => {
    if (input.current) input.current.value = value;
  }, [input, value]);
  return (
    <label>
      {label}
      <input
        ref={input}
        name={name}
        list={options && list}
        placeholder={hint}
        autoComplete="off"
        spellCheck={false}
      />
      {options && (
        <datalist id={list}>
          {options.map((option) => (
            <option key={option} value={option} />
          ))}
        </datalist>
      )}
    </label>
  );
}
