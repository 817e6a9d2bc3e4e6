import { STATE_LABELS } from '@sexton/state/labels';
import type { ReactNode } from 'react';
import { useStatus } from '../api/use-status.ts';
import { qualifiedKind } from '../widgets/object-name.tsx';
import { TextInput } from '../widgets/text-input.tsx';
import { type FilterForm, type FilterName, LABELS } from './use-filter-form.ts';

export function Filters({ form }: { form: FilterForm }): ReactNode {
  const { kinds = [], rules = [] } = useStatus().status ?? {};
  return (
    <search>
      <form
        className="filters"
        onSubmit={(event) => {
          event.preventDefault();
          form.apply();
        }}
      >
        <Field form={form} name="name" />
        <Field form={form} name="kind" options={kinds.map(qualifiedKind)} />
        <Field form={form} name="namespace" />
        <Field form={form} name="state" options={Object.values(STATE_LABELS)} />
        <Field form={form} name="rule" options={rules.map(({ name }) => name)} />
        <Field form={form} name="actor" />
        <Field form={form} name="since" hint="2h, or 14:30" />
        <Field form={form} name="until" hint="now" />
        <div className="row">
          <button type="submit" className="primary">
            Search
          </button>
          <button type="button" onClick={form.clear}>
            Clear
          </button>
          <span className="muted small" role="status">
            {form.isEdited && 'What you typed is not applied yet.'}
          </span>
        </div>
      </form>
    </search>
  );
}

interface FieldProps {
  readonly form: FilterForm;
  readonly name: FilterName;
  readonly hint?: string;
  readonly options?: readonly string[];
}

function Field({ form, name, hint, options }: FieldProps): ReactNode {
  return (
    <TextInput
      label={LABELS[name]}
      options={options}
      placeholder={hint}
      value={form.textOf(name)}
      onChange={(event) => form.type(name, event.target.value)}
    />
  );
}
