import type { ScanItem } from '@sexton/queries';
import type { ReactNode } from 'react';
import { tally } from '../widgets/counts.ts';
import { Select, TextField } from '../widgets/filter-fields.tsx';
import { qualifiedKind } from '../widgets/object-name.tsx';
import { useQueryString } from '../widgets/use-query-string.ts';
import { formatCount } from '../widgets/words.ts';
import { DEFAULT_CONFIDENCE, FILTERS, homeOf, NO_NAMESPACE, passing } from './filter.ts';
import { FINDINGS } from './wording.ts';

const CLEARED = Object.fromEntries(FILTERS.map((name) => [name, undefined]));
const LEAST_CONFIDENCES = [
  ['high', 'High only'],
  ['medium', 'High and medium'],
  ['low', 'All, low too'],
] as const;

/** Says what each sort of finding is and how many there are, and narrows the list to one. */
export function FindingFilter({ items }: { items: readonly ScanItem[] }): ReactNode {
  const [query, change] = useQueryString();
  const counts = tally(passing(items, { ...query, finding: undefined }).map(({ finding }) => finding));
  return (
    <fieldset className="findings" aria-label="Finding">
      {Object.entries(FINDINGS).map(([finding, { label, meaning }]) => (
        <button
          key={finding}
          type="button"
          aria-pressed={query.finding === finding}
          onClick={() => change({ finding: query.finding === finding ? undefined : finding })}
        >
          <span>
            <b>{formatCount(counts[finding] ?? 0)}</b> {label}
          </span>{' '}
          <span className="muted">{meaning}</span>
        </button>
      ))}
    </fieldset>
  );
}

export function Filters({ items }: { items: readonly ScanItem[] }): ReactNode {
  const [query, change] = useQueryString();
  /** Each value that the other filters leave, with its count. */
  const optionsOf = (name: string, keyOf: (item: ScanItem) => string): [string, string][] => [
    ['', 'All'],
    ...Object.entries(tally(passing(items, { ...query, [name]: undefined }).map(keyOf)))
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([value, count]): [string, string] => [
        value,
        `${value === NO_NAMESPACE ? 'In no namespace' : value} (${formatCount(count)})`,
      ]),
  ];
  return (
    <search className="filter-fields">
      <Select
        label="Namespace"
        options={optionsOf('namespace', homeOf)}
        value={query.namespace ?? ''}
        onChoose={(namespace) => change({ namespace })}
      />
      <Select
        label="Kind"
        options={optionsOf('kind', qualifiedKind)}
        value={query.kind ?? ''}
        onChoose={(kind) => change({ kind })}
      />
      <Select
        label="Confidence"
        options={LEAST_CONFIDENCES}
        value={query.confidence ?? DEFAULT_CONFIDENCE}
        onChoose={(least) => change({ confidence: least === DEFAULT_CONFIDENCE ? undefined : least })}
      />
      <TextField
        name="name"
        label="Name contains"
        value={query.name}
        onType={(name) => change({ name }, true)}
      />
      <button type="button" onClick={() => change(CLEARED)}>
        Clear
      </button>
    </search>
  );
}
