import { stopSignal, systemClock } from '@sexton/host';
import { Problem } from '@sexton/model';
import { type DeletionItem, type DeletionsQuery, followTransitions } from '@sexton/queries';
import type { SourceFlags } from '../flags.ts';
import { csvRow } from '../text/csv.ts';
import { type Lines, pageQueryOf, paragraphs, print, printLines, printNotes } from '../text/output.ts';
import {
  DELETION_HEADER,
  deletionCells,
  renderCaveats,
  renderDeletions,
  renderNext,
  renderStateNote,
} from '../text/render-queries.ts';
import { withQueries } from '../wiring/with-queries.ts';

const COLUMNS = [
  'at',
  'state',
  'group',
  'kind',
  'namespace',
  'name',
  'uid',
  'reason',
  'rule',
  'position',
  'detail',
] as const;

interface DeletionsFlags extends Omit<SourceFlags, 'output'>, DeletionsQuery {
  readonly output: SourceFlags['output'] | 'csv';
  readonly follow?: boolean;
}

const ROWS: Readonly<Record<DeletionsFlags['output'], (items: readonly DeletionItem[]) => Lines>> = {
  text: (items) => items.map((item) => inFixedColumns(deletionCells(item))),
  json: (items) => items.map((item) => JSON.stringify(item)),
  csv: (items) => items.map((item) => csvRow(COLUMNS.map((column) => item[column]))),
};

export function deletions(flags: DeletionsFlags): Promise<number> {
  const { output, since, until, kind, namespace, name, actor, state, rule, cursor } = flags;
  const filter = { kind, namespace, name, actor, state, rule };
  const query = { ...filter, since, until, cascade: flags.cascade, ...pageQueryOf(flags) };
  if (flags.follow && flags.cascade) throw new Problem('input', 'Give --follow or --cascade, not both.');
  if (flags.follow && cursor !== undefined)
    throw new Problem('input', 'Give --follow or --cursor, not both.');
  if (flags.follow && until !== undefined) throw new Problem('input', 'Give --follow or --until, not both.');
  return withQueries(flags, async (queries) => {
    const page = await queries.deletions(query);
    if (output !== 'csv' && !flags.follow) {
      print({ output }, page, () => paragraphs(renderDeletions(page), renderStateNote(state)));
      return 0;
    }
    const write = (lines: Lines): unknown => lines.length > 0 && printLines(lines);
    // With --follow, changes made while this page was read are left out here, as the stream delivers them.
    const shown = flags.follow
      ? page.items.filter((item) => item.position <= page.position).reverse()
      : page.items;
    write([
      ...{ text: [inFixedColumns(DELETION_HEADER)], csv: [csvRow(COLUMNS)], json: [] }[output],
      ...ROWS[output](shown),
    ]);
    printNotes([
      !flags.follow && renderNext(page.next),
      renderCaveats(page.unseen),
      output === 'text' && renderStateNote(state),
    ]);
    if (!flags.follow) return 0;
    // With no watcher running, following would keep an embedded store locked, and stop one from starting.
    const isStill = page.unseen.some(({ code }) => code === 'not-recording' || code === 'exported');
    if (flags.server === undefined && isStill) return 1;
    const from = { ...filter, after: page.position };
    const pages = followTransitions(queries.transitions, from, systemClock, stopSignal());
    for await (const { items, gap } of pages) {
      printNotes(gap !== null && `Note: ${gap}`);
      write(ROWS[output](items));
    }
    return 0;
  });
}

/** The widths are fixed, because rows that have not arrived yet cannot be measured. */
function inFixedColumns(cells: Lines): string {
  return cells.map((cell, index) => cell.padEnd([20, 17, 18, 16, 32, 21][index] ?? 0)).join('  ');
}
