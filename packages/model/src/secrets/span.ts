/** Where a secret lies in a text: its first index, and the one after its last. */
export type Span = readonly [start: number, end: number];

/** Matches a sticky pattern at an index. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** Where a sticky pattern's match ends, or the index itself if there is none. */
export function endOf(pattern: RegExp, text: string, index: number): number {
  return index + (matchAt(pattern, text, index)?.[0].length ?? 0);
}

/** What a pattern with the flags `dg` captures in each match. */
export function* captured(
  text: string,
  pattern: RegExp,
  isSecret = (_value: string) => true,
): Generator<Span> {
  for (const { indices } of text.matchAll(pattern)) {
    const span = indices?.slice(1).find(Boolean);
    if (span && isSecret(text.slice(...span))) yield span;
  }
}

const REST_OF_LINE = /[^\r\n]*/y;
const NEXT_INDENT = /(?:[ \t]*\r?\n)+([ \t]*)/y;

export function endOfLine(text: string, index: number): number {
  return endOf(REST_OF_LINE, text, index);
}

/** The end of the line at an index, and of the lines after it that are indented past a column or that a backslash joins to it. */
export function endOfBlock(text: string, index: number, column: number): number {
  for (let end = endOfLine(text, index); ; ) {
    const next = matchAt(NEXT_INDENT, text, end);
    if (!next || ((next[1] ?? '').length <= column && text[end - 1] !== '\\')) return end;
    end = endOfLine(text, end + next[0].length);
  }
}
