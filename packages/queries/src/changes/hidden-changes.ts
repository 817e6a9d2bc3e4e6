import { dig, type Json, REDACTED, replaceAt } from '@sexton/model';
import type { PastObject } from '../past/versions.ts';
import { entriesChanged, type FieldChange, fieldChanges, isOfStatus, managerNames } from './field-changes.ts';

/** The redacted fields that may have a new value. Values cannot be compared, so this goes by who holds each field, and who wrote. */
export function hiddenChanges(before: PastObject, after: PastObject): FieldChange[] {
  const generationOf = ({ body }: PastObject): Json | undefined => dig(body, 'metadata', 'generation');
  if (after.body.status !== undefined && generationOf(before) === generationOf(after)) return [];
  const visible = fieldChanges(before.body, after.body).filter((field) => !isOfStatus(field));
  const writers = managerNames(
    entriesChanged(before.body, after.body).filter(({ subresource }) => !subresource),
  );
  const formerHolders = holdersOfRedacted(before);
  const fields = [...holdersOfRedacted(after)].filter(([path]) => formerHolders.has(path));

  // Whoever applies a manifest holds all of it. What can be seen explains their write, except where values are all that matters.
  const isExplained = (manager: string, path: string): boolean =>
    after.kind !== 'Secret' &&
    Boolean(formerHolders.get(path)?.includes(manager)) &&
    visible.some(({ managers }) => managers.includes(manager));
  const suspects = fields.flatMap(([path, holders]): [string, string[]][] => {
    if (holders.length === 0) return after.kind === 'Secret' || visible.length === 0 ? [[path, writers]] : [];
    const managers = holders.filter((each) => writers.includes(each) && !isExplained(each, path));
    return managers.length > 0 ? [[path, managers]] : [];
  });
  const value = JSON.stringify(REDACTED);
  // A second write within a second leaves a manager's entry as it was.
  return (suspects.length + visible.length + writers.length > 0 ? suspects : fields).map(
    ([path, managers]) => ({
      path,
      before: value,
      after: value,
      managers,
    }),
  );
}

function holdersOfRedacted({ body, redacted }: PastObject): Map<string, string[]> {
  const blank = structuredClone(body);
  replaceAt(
    blank,
    redacted.map((pointer) => [pointer, '']),
  );
  const fields = fieldChanges(blank, body).filter((field) => !isOfStatus(field));
  return new Map(fields.map(({ path, managers }) => [path, managers]));
}
