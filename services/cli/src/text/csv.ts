import { printable } from './printable.ts';

/** One row of RFC 4180. A spreadsheet would run a cell that begins as a formula does, so that gets an apostrophe. */
export function csvRow(cells: readonly (string | number | null)[]): string {
  return cells
    .map((cell) => printable(String(cell ?? '')).replace(/^(?=\s*[=+@-])/, "'"))
    .map((text) => (/[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text))
    .join(',');
}
