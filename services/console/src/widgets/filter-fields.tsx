import { type ReactNode, useEffect, useRef } from 'react';
import { TextInput } from './text-input.tsx';
import './filter-fields.css';

interface SelectProps {
  readonly label: string;
  /** Each value with its text, in order. */
  readonly options: readonly (readonly [value: string, text: string])[];
  readonly value: string;
  readonly onChoose: (value: string) => void;
}

/** A value that is no option, as from an old link, is shown all the same, since it is applied. */
export function Select({ label, options, value, onChoose }: SelectProps): ReactNode {
  const all = options.some(([each]) => each === value) ? options : [...options, [value, value]];
  return (
    <label className="select">
      {label}
      <select value={value} onChange={(event) => onChoose(event.target.value)}>
        {all.map(([each, text]) => (
          <option key={each} value={each}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

interface TextProps {
  readonly name: string;
  readonly label: string;
  /** What the URL has. The field follows it, as the Back button changes it too. */
  readonly value: string | undefined;
  readonly hint?: string;
  readonly options?: readonly string[];
  /** For a filter that applies as one types. */
  readonly onType?: (text: string) => void;
}

export function TextField({ name, label, value = '', hint, options, onType }: TextProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const isLive = onType !== undefined;
  useEffect(() => {
    // The URL can be a key behind whoever is typing.
    if (input.current && !(isLive && input.current === document.activeElement)) input.current.value = value;
  }, [input, value, isLive]);
  return (
    <TextInput
      ref={input}
      {...{ name, label, options }}
      placeholder={hint}
      onChange={(event) => onType?.(event.target.value.trim())}
    />
  );
}
