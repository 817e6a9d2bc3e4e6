import { likelier, NAME_HINT, type Secrecy, secrecyOf, secrecyWithin } from './secret-names.ts';
import { isSecretValue, JUDGED_LENGTH } from './secret-values.ts';
import { endOf, endOfBlock, endOfLine, matchAt, type Span } from './span.ts';

/*
 * Finds values by their names in YAML, JSON, properties, ini, TOML, XML, shell lines and query strings. It parses none of
 * them, as the text may be a fragment or a template. The work is linear: what surrounds a name is read up to a fixed
 * length, and only a secret is read to its end, from where the search goes on.
 */

const NAME_START = /(?<=([\w./-]{0,100}))/y;
const NAME_END = /[\w./-]{0,100}/y;
/** What stands before a name on its line, if it is only indentation, a list's dash, `export` or a quote. */
const LINE_START = /(?<=(?:^\ufeff?|\n)([ \t]{0,200}(?:- {1,8})?)(?:export )?["']?)/y;
/** A name in a list of fields, or at the start of a quoted header. */
const FIELD_START = /(?<=[{,"'(][ \t]{0,8})/y;
const IN_COMMENT = /(?<=(?:^|\n)[ \t]{0,100}(?:#|\/\/|;)[^\n]{0,100})/y;

/** `name: A_PASSWORD` and then `value: …`, in YAML, JSON or XML. */
const TO_VALUE_FIELD =
  /["']?(?:<\/(?:name|key)>)?[\s,]{1,200}?["'<]?value["']?[ \t]?[:=>][ \t]{0,40}|<\/name><value>/y;
const TO_ELEMENT_TEXT = /(?<=<[\w./:-]{1,100})(?: [^<>\n]{0,100})?>\s{0,100}(?:<!\[CDATA\[)?/y;
const TO_ASSIGNED =
  /(?<quote>\\?["'])?\]?[ \t]{0,60}(?<sign>=>|:=|=(?![=~][\s"'])|:(?![:/]))(?<gap>[ \t]{0,60})/y;
const TO_NESTED = /["']?:[ \t]{0,60}(?=\r?\n)/y;
/** From a flag to the next word, or to the next item of a list. */
const TO_ARGUMENT =
  /["']?(?:,\s{0,100}(?=["'])|[ \t]{0,8}\r?\n[ \t]{0,100}- )|[ \t]{1,8}(?:\\\r?\n[ \t]{0,100})?/y;
/** `define('DB_PASSWORD', '…')`. */
const TO_SECOND_PARAMETER = /(?<=\(["']\w{1,100})["'], ?(?=["'])/y;
/** `PASSWORD '…'` in SQL, and `password …` in a .netrc. Not `secret "db" not found`. */
const TO_QUOTED = /(?<![sS]ecrets?|[kK]eys?)[ \t]{1,8}(?=["'])|(?<=login \S{1,100} password) /y;
/** `requirepass …`, where the line has just the two words. */
const TO_LAST_WORD = /[ \t]{1,60}(?=\S{1,200}[ \t]{0,8}(?:\r?\n|$))/y;

const IS_PROPERTY = /^:(?!v?[\d.]+\b|latest)/;
const BLOCK_SCALAR = /[|>][+\d-]{0,2}[ \t]{0,8}\r?\n/y;
const NESTED_LINE = /[ \t]{0,8}\r?\n([ \t]{0,200})(?:(- )|([\w.-]{1,100}): )?(?![^\n]{0,100}?:\s)(?=[^\s#])/y;
const ANCHOR_OR_TAG = /(?:&\w{1,60} |!!\w{1,10} )?(?:\[[ \t]?(?=["']))?/y;
const NEXT_ITEM = /["'],\s{0,100}["']/y;
const WORD = /(?:(?:bearer|basic|token) )?[^\s"']*/iy;
const FIRST_WORD = /^(?:(?:bearer|basic|token) )?\S*/i;
const FIRST_PART = /^(?:(?:bearer|basic|token) )?(?:\$\{[^}]*\}|<[^>]*>|[^\s"'&;,<}])*/i;
const ELEMENT_TEXT = /[^<]*/y;

/** The values in a text that stand under a secret's name. */
export function* assignedSecrets(text: string): Generator<Span> {
  const hints = new RegExp(NAME_HINT, 'gi');
  let nestedEnd = 0;
  for (let hint = hints.exec(text); hint; hint = hints.exec(text)) {
    const start = hint.index - (matchAt(NAME_START, text, hint.index)?.[1]?.length ?? 0);
    const end = endOf(NAME_END, text, hint.index);
    hints.lastIndex = end;
    const name = text.slice(start, end);
    const secrecy = secrecyOf(name.replace(/^-D/, ''));
    if (secrecy === 'none') continue;

    const column = matchAt(LINE_START, text, start)?.[1]?.length;
    if (column !== undefined && matchAt(TO_NESTED, text, end)) {
      // The search goes on through the nested lines, but none is read as nested twice.
      for (const span of start < nestedEnd ? [] : nestedIn(text, TO_NESTED.lastIndex, name, column)) {
        nestedEnd = span[1];
        yield span;
      }
      continue;
    }
    // Stock files are full of examples that are commented out.
    const isInComment = matchAt(IN_COMMENT, text, start);
    const span = valueAfter(text, [start, end], isInComment ? 'possible' : secrecy, column);
    if (!span) continue;
    hints.lastIndex = span[1];
    yield span;
  }
}

/** The value that follows a name, if it is a secret. With a column, the name starts its line there. */
function valueAfter(text: string, [start, end]: Span, secrecy: Secrecy, column?: number): Span | null {
  const name = text.slice(start, end);
  const after = (pattern: RegExp): number | undefined =>
    matchAt(pattern, text, end) ? pattern.lastIndex : undefined;

  const field = after(TO_VALUE_FIELD);
  const element = text[(field ?? 0) - 1] === '>' ? field : after(TO_ELEMENT_TEXT);
  if (element !== undefined) return elementAt(text, element, secrecy);
  if (field !== undefined) {
    const fieldColumn = matchAt(LINE_START, text, text.lastIndexOf('value', field))?.[1]?.length;
    return valueAt(text, field, secrecy, fieldColumn);
  }

  const assigned = matchAt(TO_ASSIGNED, text, end);
  if (assigned) {
    const { quote, sign, gap } = assigned.groups ?? {};
    const index = end + assigned[0].length;
    // In `grep "password=" file`, the quote ends the text that the name is in.
    if (!quote && /["']/.test(text[index] ?? '') && text[index] === text[start - 1]) return null;
    if (sign !== ':') return valueAt(text, index, secrecy, column);
    // With no space after it, a colon is more often before a port or an image's tag than in a properties file.
    if (!gap && !quote && (name.includes('/') || !IS_PROPERTY.test(text.slice(end, end + JUDGED_LENGTH))))
      return null;
    if (column !== undefined || quote || matchAt(FIELD_START, text, start))
      return valueAt(text, index, secrecy, /["']/.test(text[start - 1] ?? '') && !quote ? undefined : column);
    return valueAt(text, index, 'possible');
  }

  const argument = /^--?\w/.test(name)
    ? after(TO_ARGUMENT)
    : (after(TO_SECOND_PARAMETER) ??
      after(TO_QUOTED) ??
      (column === undefined ? undefined : after(TO_LAST_WORD)));
  return argument === undefined || /^["']?[-|<>]/.test(text.slice(argument, argument + 2))
    ? null
    : valueAt(text, argument, secrecy);
}

/** With a column, a value that has no quotes is the rest of its line. Otherwise it is one word. */
function valueAt(text: string, from: number, secrecy: Secrecy, column?: number): Span | null {
  const index = endOf(ANCHOR_OR_TAG, text, from);
  const head = text.slice(index, index + JUDGED_LENGTH);
  if (column !== undefined && matchAt(BLOCK_SCALAR, text, index)) {
    const body = head.slice(head.indexOf('\n') + 1);
    const start = index + head.length - body.trimStart().length;
    const isIndented = body.search(/\S/) > column;
    return isIndented && isSecretValue(secrecy, body.trimStart().split('\n', 1)[0] ?? '')
      ? [start, endOfBlock(text, start, column)]
      : null;
  }

  const quote = /^(?:"""|'''|\\?["'])/.exec(head)?.[0];
  if (quote) {
    const start = index + quote.length;
    const judged = head.slice(quote.length, closingQuote(head, quote.length, quote));
    // In `echo "Enter the password: "; read`, the quote opens nothing.
    if (/^[;,)]*(?:\s|$)/.test(judged) && quote.length < 3) return null;
    if (!isSecretValue(secrecy, judged)) return null;
    return [start, (text[from] === '[' ? endOfList : closingQuote)(text, start, quote)];
  }

  // A map, a list, an alias or a comment. Straight after `=`, these are a password's own characters.
  if (text[from - 1] !== '=' && /^(?:[{[*]|#\s)/.test(head) && !/^\{\w+\}\S/.test(head)) return null;
  const line = head.split(/\r?\n/, 1)[0] ?? '';
  const judged = column === undefined ? FIRST_PART.exec(line)?.[0] : line.replace(/\s+#.*|[,;]\s*$/, '');
  if (!isSecretValue(secrecy, judged ?? '') || !isSecretValue(secrecy, FIRST_WORD.exec(line)?.[0] ?? ''))
    return null;
  return [index, column === undefined ? endOf(WORD, text, index) : endOfBlock(text, index, column)];
}

function closingQuote(text: string, start: number, quote: string): number {
  for (let index = start; index < text.length; index += 1) {
    // YAML writes a single quote within single quotes twice.
    if (quote === "'" && text.startsWith("''", index) && index > start) index += 1;
    else if (text.startsWith(quote, index)) return index;
    else if (text[index] === '\\') index += 1;
  }
  return text.length;
}

function endOfList(text: string, start: number, quote: string): number {
  let end = closingQuote(text, start, quote);
  while (matchAt(NEXT_ITEM, text, end)) end = closingQuote(text, NEXT_ITEM.lastIndex, quote);
  return end;
}

function elementAt(text: string, index: number, secrecy: Secrecy): Span | null {
  const judged = text.slice(index, index + JUDGED_LENGTH).split('<', 1)[0] ?? '';
  const isClosed = judged.length === JUDGED_LENGTH || text.startsWith('</', index + judged.length);
  return isClosed && isSecretValue(secrecy, judged) ? [index, endOf(ELEMENT_TEXT, text, index)] : null;
}

/** The values on the lines under a name in YAML: a list's items, a map's values, or a value on a line of its own. */
function* nestedIn(text: string, from: number, name: string, column: number): Generator<Span> {
  for (let index = from; ; ) {
    const [whole, indent = '', dash, key] = matchAt(NESTED_LINE, text, index) ?? [];
    if (whole === undefined || indent.length < column + (dash ? 0 : 1)) return;
    const secrecy = key ? likelier(secrecyOf(key), secrecyWithin(name, key)) : secrecyOf(name);
    const found = valueAt(text, index + whole.length, secrecy, indent.length);
    if (found) yield found;
    index = endOfLine(text, found?.[1] ?? index + whole.length);
  }
}
