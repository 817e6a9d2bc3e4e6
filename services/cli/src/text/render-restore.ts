import type { RestoreItem } from '@sexton/queries';
import type { RestoreOutcome } from '@sexton/restore';
import { describeRef } from './describe.ts';
import { counted, firstOf, type Lines, paragraphs, table } from './output.ts';

const MAX_REMADE_NAMED = 5;

export function renderWarnings(items: readonly RestoreItem[]): Lines {
  const remade = items.filter(({ state }) => state === 'remade');
  return [
    ...items
      .filter(({ state }) => state !== 'remade')
      .flatMap((item) => item.warnings.map(({ message }) => `Warning: ${describeRef(item)}: ${message}`)),
    ...firstOf(
      remade.map((item) => `Left out: ${describeRef(item)}: ${item.warnings[0]?.message}`),
      MAX_REMADE_NAMED,
      (rest) => `Left out: ${counted(rest, 'more object')} that will be made again.`,
    ),
  ];
}

export function renderRestored(results: readonly (RestoreItem & RestoreOutcome)[]): Lines {
  const tried = results.filter(({ outcome }) => outcome !== 'left-out');
  const created = tried.filter(({ createdUid }) => createdUid !== null);
  return paragraphs(
    table(tried.map((item) => [item.outcome, describeRef(item), item.createdUid ?? item.message ?? ''])),
    renderWarnings(results.filter(({ outcome }) => outcome !== 'exists' && outcome !== 'restored')),
    [`Restored ${created.length} of ${counted(tried.length, 'object')}.`],
  );
}
