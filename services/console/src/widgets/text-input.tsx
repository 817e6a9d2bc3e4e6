import { type ComponentProps, type ReactNode, useId } from 'react';

interface Props extends ComponentProps<'input'> {
  readonly label: string;
  /** What the browser offers as one types. */
  readonly options?: readonly string[] | undefined;
}

/** A filter's box, under its label. */
export function TextInput({ label, options, ...input }: Props): ReactNode {
  const list = useId();
  return (
    <label>
      {label}
      <input {...input} list={options && list} autoComplete="off" spellCheck={false} />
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
