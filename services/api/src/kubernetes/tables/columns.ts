import { digText, type Instant, type Json, type JsonObject, type Kind, stringifyJson } from '@sexton/model';
import { CLUSTER_COLUMNS } from './cluster.ts';
import { AGE, type Column, since, text } from './column.ts';
import { valuesAt } from './json-path.ts';
import { NETWORK_COLUMNS } from './network.ts';
import { WORKLOAD_COLUMNS } from './workloads.ts';

const BUILT_IN = new Map(Object.entries({ ...WORKLOAD_COLUMNS, ...NETWORK_COLUMNS, ...CLUSTER_COLUMNS }));

/** The columns that `kubectl get` shows for a kind. Any other than the common kinds has a name and an age. */
export function columnsFor(kind: Kind, printerColumns: readonly JsonObject[]): readonly Column[] {
  const own = BUILT_IN.get(kind);
  if (own?.some(({ name }) => name === 'Name')) return own;
  return [
    text('Name', 'metadata.name'),
    ...(own ?? (printerColumns.length > 0 ? printerColumns.map(toColumn) : [AGE])),
  ];
}

function toColumn(definition: JsonObject): Column {
  const [name = '', type = 'string', path = ''] = ['name', 'type', 'jsonPath'].map((key) =>
    digText(definition, key),
  );
  return {
    name,
    type,
    isWide: Boolean(definition.priority),
    cell: (object, now) => toCell(type, valuesAt(object, path)[0] ?? null, now),
  };
}

/** A value that is not of the column's type is left out. */
function toCell(type: string, value: Json, now: Instant): Json {
  if (value === null) return null;
  if (type === 'string') return typeof value === 'string' ? value : stringifyJson(value);
  if (type === 'date') return typeof value === 'string' ? since(value, now) : null;
  if (type === 'boolean') return typeof value === 'boolean' ? value : null;
  if (typeof value === 'number') return type === 'integer' ? Math.trunc(value) : value;
  return typeof value === 'bigint' ? value : null;
}
