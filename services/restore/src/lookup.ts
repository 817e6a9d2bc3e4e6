import { type Lookup, restoreOf } from '@sexton/controllers';
import { addressOf, type ObjectName, uniqueBy } from '@sexton/model';
import type { Entry } from './entry.ts';
import type { Run } from './writes.ts';

export function consultedBy(entry: Entry): ObjectName[] {
  return restoreOf(entry.kind).consults?.(entry) ?? [];
}

/** Reads some objects from the cluster, all at once. */
export async function lookUp({ finder, signal }: Run, names: readonly ObjectName[]): Promise<Lookup> {
  const results = await finder.findAll(uniqueBy(names, addressOf), signal);
  return (name) => {
    const found = results.get(addressOf(name));
    return found?.type === 'found' ? found.object : found?.type === 'absent' ? 'absent' : 'unknown';
  };
}
