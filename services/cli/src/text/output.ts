import { stringifyJson } from '@sexton/model';
import type { PageQuery } from '@sexton/queries';
import type { OutputFlags } from '../flags.ts';
import { printable } from './printable.ts';
import { progressLine } from './progress-line.ts';

export type Lines = readonly string[];
/** Lines, of which any may be nested, or be written as `condition && line`. */
export type Block = string | false | null | undefined | readonly Block[];

/** How many rows a list has as text, unless --limit says otherwise. */
export const DEFAULT_TEXT_LIMIT = 50;

/** A page of text is short unless --limit says otherwise. */
export function pageQueryOf({ output, cursor, limit }: PageQuery & { output: string }): PageQuery {
  return { cursor, limit: limit ?? (output === 'text' ? DEFAULT_TEXT_LIMIT : undefined) };
}

export function linesOf(block: Block): string[] {
  return typeof block === 'string' ? [block] : (block || []).flatMap(linesOf);
}

export function printLines(block: Block, stream: NodeJS.WriteStream = process.stdout): void {
  progressLine.clear();
  stream.write(`${linesOf(block).map(printable).join('\n')}\n`);
}

/** Prints to standard error, if there is anything to say. */
export function printNotes(block: Block): void {
  if (linesOf(block).length > 0) printLines(block, process.stderr);
}

/** Prints an answer as JSON, or as the lines that `render` makes of it. */
export function print<T>({ output }: OutputFlags, answer: T, render: (answer: T) => Block): void {
  printLines(output === 'json' ? stringifyJson(answer, 2).split('\n') : render(answer));
}

/** Aligns rows in columns. */
export function table(rows: readonly Lines[], indent = ''): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = cells.reduce<number[]>(
    (most, row) => row.map((cell, index) => Math.max(cell.length, most[index] ?? 0)),
    [],
  );
  return cells.map((row) =>
    (indent + row.map((cell, index) => cell.padEnd(widths[index] ?? 0)).join('  ')).trimEnd(),
  );
}

/** An indented table under a title, or nothing if there are no rows. */
export function section(title: string, rows: readonly Lines[]): Lines {
  return rows.length > 0 ? [title, ...table(rows, '  ')] : [];
}

/** A table under its column names, or `empty` if there are no rows. */
export function listing(header: Lines, rows: readonly Lines[], empty: Lines = []): Lines {
  return rows.length > 0 ? table([header, ...rows]) : empty;
}

/** Joins blocks of lines with an empty line between them, leaving out the empty blocks. */
export function paragraphs(...blocks: Block[]): string[] {
  return blocks
    .map(linesOf)
    .filter((block) => block.length > 0)
    .flatMap((block, index) => (index === 0 ? block : ['', ...block]));
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? noun : plural}`;
}

export function toSeconds(at: string): string {
  return at.replace(/\.\d+Z$/, 'Z');
}

/** The first few lines, and then one that counts the rest. */
export function firstOf(lines: Lines, max: number, describeRest: (count: number) => string): Lines {
  return lines.length > max ? [...lines.slice(0, max), describeRest(lines.length - max)] : lines;
}
