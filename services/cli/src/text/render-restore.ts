import type { RestoreItem } from '@sexton/queries';
import type { RestoreOutcome } from '@sexton/restore';
import { describeRef } from './describe.ts';
import { counted, type Lines, paragraphs, table } from './output.ts';

const MAX_REMADE_NAMED = 5;

export function renderWarnings(items: readonly RestoreItem[]): Lines {
  const remade = items.filter(({ state }) => state === 'remade');
  const rest = remade.length - MAX_REMADE_NAMED;
  return [
    ...items.flatMap((item) =>
      item.state === 'remade'
        ? []
        : item.warnings.map(({ message }) => `Warning: ${describeRef(item)}: ${message}`),
    ),
    ...remade
      .slice(0, MAX_REMADE_NAMED)
      .map((item) => `Left out: ${describeRef(item)}: ${item.warnings[0]?.message}`),
    ...(rest > 0 ? [`Left out: ${counted(rest, 'more object')} that will be made again.`] : []),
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
