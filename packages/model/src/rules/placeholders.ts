export type Piece = { readonly text: string } | { readonly expression: string };

const OPENING = /\$(\$?)\{/g;
/** A brace counts only outside CEL's strings. */
const STRING_OR_BRACE = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[{}]/gs;

/** Splits a value at its placeholders, of which a doubled dollar sign makes plain text. Null if one is never closed. */
export function piecesOf(value: string): Piece[] | null {
  const pieces: Piece[] = [];
  for (let from = 0; from < value.length; ) {
    OPENING.lastIndex = from;
    const opening = OPENING.exec(value);
    if (!opening) return [...pieces, { text: value.slice(from) }];
    const start = OPENING.lastIndex;
    const text = value.slice(from, opening.index) + (opening[1] ? opening[0].slice(1) : '');
    if (text !== '') pieces.push({ text });
    from = opening[1] ? start : endOf(value, start);
    if (from < 0) return null;
    if (!opening[1]) pieces.push({ expression: value.slice(start, from - 1).trim() });
  }
  return pieces;
}

function endOf(value: string, start: number): number {
  STRING_OR_BRACE.lastIndex = start;
  for (let depth = 1; depth > 0; ) {
    const [token] = STRING_OR_BRACE.exec(value) ?? [];
    if (token === undefined) return -1;
    depth += token === '{' ? 1 : token === '}' ? -1 : 0;
  }
  return STRING_OR_BRACE.lastIndex;
}
