import type { ReactNode } from 'react';

interface Props {
  readonly label: string;
  /** What to show for each value. */
  readonly options: Readonly<Record<string, ReactNode>>;
  readonly value: string | undefined;
  readonly onChoose: (value: string) => void;
}

export function Choice({ label, options, value, onChoose }: Props): ReactNode {
  return (
    <fieldset className="choice" aria-label={label}>
      {Object.entries(options).map(([each, text]) => (
        <button key={each} type="button" aria-pressed={each === value} onClick={() => onChoose(each)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}

/** As the API's `since` takes them. */
export const PERIODS = { '15m': '15m', '1h': '1h', '24h': '24h', '7d': '7d', '': 'All' };
