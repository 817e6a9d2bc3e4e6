import { labelOf, stateLabelled } from '@sexton/state/labels';
import { useState } from 'react';
import { toTypedTime } from '../widgets/time.tsx';
import { readTypedTime } from '../widgets/typed-time.ts';
import { useNow } from '../widgets/use-now.ts';
import { type Changes, useQueryString } from '../widgets/use-query-string.ts';

export const LABELS = {
  name: 'Name contains',
  kind: 'Kind',
  namespace: 'Namespace',
  state: 'State',
  rule: 'Rule',
  actor: 'Deleted by',
  since: 'From',
  until: 'To',
};
export type FilterName = keyof typeof LABELS;
export type Applied = Partial<Record<FilterName, string>>;

const NAMES = Object.keys(LABELS) as FilterName[];

export interface FilterForm {
  /** What the URL has, and the list obeys. */
  readonly applied: Applied;
  readonly isEdited: boolean;
  textOf(name: FilterName): string;
  type(name: FilterName, text: string): void;
  /** Applies what has been typed along with any changes, so that no box shows what the list ignores. */
  apply(changes?: Changes): void;
  clear(): void;
}

export function useFilterForm(): FilterForm {
  const [[query, change], now] = [useQueryString(), useNow()];
  const applied: Applied = Object.fromEntries(
    NAMES.flatMap((name) => (query[name] ? [[name, query[name]]] : [])),
  );
  // What was typed is dropped when the URL changes, as by the Back button.
  const base = JSON.stringify(applied);
  const [edit, setEdit] = useState({ base, typed: {} as Applied });
  if (edit.base !== base) setEdit({ base, typed: {} });
  const isEdited = (name: FilterName): boolean =>
    edit.typed[name] !== undefined && edit.typed[name].trim() !== show(name, applied[name]);

  const apply = (changes: Changes = {}): void => {
    const next = { ...applied };
    for (const name of NAMES.filter(isEdited)) {
      const text = edit.typed[name]?.trim() ?? '';
      if (name === 'since') next.since = readTypedTime(text, { now });
      else if (name === 'until') next.until = readTypedTime(text, { now, isEnd: true, from: next.since });
      else next[name] = name === 'state' ? mapStates(text, stateLabelled) : text;
    }
    setEdit({ base, typed: {} });
    change({ ...next, ...changes });
  };
  return {
    applied,
    isEdited: NAMES.some(isEdited),
    textOf: (name) => edit.typed[name] ?? show(name, applied[name]),
    type: (name, text) => setEdit({ base, typed: { ...edit.typed, [name]: text } }),
    apply,
    clear: () => apply(Object.fromEntries([...NAMES, 'open'].map((name) => [name, undefined]))),
  };
}

/** A filter's value as its box shows it. */
export function show(name: FilterName, value = ''): string {
  if (name === 'state') return mapStates(value, labelOf).replaceAll(',', ', ');
  return name === 'since' || name === 'until' ? toTypedTime(value) : value;
}

function mapStates(list: string, map: (state: string) => string): string {
  return list
    .split(',')
    .map((each) => map(each.trim()))
    .join();
}
