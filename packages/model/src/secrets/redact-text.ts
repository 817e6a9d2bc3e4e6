import { assignedSecrets } from './assignments.ts';
import { commandSecrets } from './command-lines.ts';
import { mayHoldSecret } from './may-hold-secret.ts';
import { NAME_HINT } from './secret-names.ts';
import { isReference, isSecretValue, REDACTED } from './secret-values.ts';
import { captured, endOfBlock, type Span } from './span.ts';
import { knownTokens } from './token-formats.ts';

/** `scheme://user:password@`, up to the last `@`, as passwords are often not escaped; and Go's `user:password@tcp(`. */
const URL_PASSWORD =
  /:\/\/[^\s/:"'[]{0,200}:(?!\d+[/,?])((?:(?!:\/\/)[^\s"]){1,500})@|@(?:tcp|unix)?\((?<=:([^\s:"']{1,200})@\w{0,4}\()/dg;
/** A key in place of a user, as in Sentry's URLs. */
const URL_KEY = /:\/\/(\w{24,200})@/dg;
const CREDENTIALS = /\b(?:Bearer|Basic) ([\w.~+/=-]{12,})/dg;
/** A key that was cut short is hidden to the end of the text. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?=[\s\S]{0,100}?[\w+/]{16})([\s\S]*?)(?:-----END|$)/dg;

/** On one line, or wrapped. */
const BASE64 =
  /(?<![A-Za-z\d+/])([A-Za-z\d+/]{24,}(?:(?<=[A-Za-z\d+/]{60})\r?\n {0,100}[A-Za-z\d+/]+)*={0,2})/dg;

const SECRET_KIND = /^[ \t-]{0,100}kind: ["']?Secret["']?\r?$/m;
const SECRET_DATA = /^([ \t-]{0,100})(?:data|stringData):[ \t]{0,8}(?:\r?\n\1[ \t]{1,20}|(?=\{[^}]))/gm;

/** Replaces the secrets within a text, such as a config file, a shell line, a URL or a message, and leaves the rest. */
export function redactText(text: string): string {
  if (!mayHoldSecret(text)) return text;
  const spans: Span[] = [];
  const add = (found: Iterable<Span>): void => {
    for (const span of found) spans.push(span);
  };
  if (NAME_HINT.test(text)) add(assignedSecrets(text));
  if (text.includes('@')) {
    add(captured(text, URL_PASSWORD, (password) => !isReference(password)));
    add(captured(text, URL_KEY));
  }
  if (text.includes(' ')) {
    add(commandSecrets(text));
    add(captured(text, CREDENTIALS, (value) => isSecretValue('possible', value)));
    add(captured(text, PRIVATE_KEY));
    if (text.includes('Secret')) add(secretManifestData(text));
  }
  add(knownTokens(text));
  add(captured(text, BASE64, encodesSecret));
  if (spans.length === 0) return text;

  let [result, copied] = ['', 0];
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    if (start >= copied) result += text.slice(copied, start) + REDACTED;
    copied = Math.max(copied, end);
  }
  return result + text.slice(copied);
}

/** What is decoded is shorter by a quarter, so the work stays linear however often it was encoded. */
function encodesSecret(encoded: string): boolean {
  if (!/^[\t-~]*$/.test(Buffer.from(encoded.slice(0, 16), 'base64').toString('latin1'))) return false;
  const decoded = Buffer.from(encoded, 'base64').toString();
  return redactText(decoded) !== decoded;
}

/** The data of each Secret in a stream of YAML documents. */
function* secretManifestData(text: string): Generator<Span> {
  let offset = 0;
  for (const document of text.split(/^(?=---)/m)) {
    const data = new RegExp(SECRET_DATA);
    for (let match = SECRET_KIND.test(document) && data.exec(document); match; match = data.exec(document)) {
      const start = data.lastIndex;
      data.lastIndex = endOfBlock(document, start, match[1]?.length ?? 0);
      yield [offset + start, offset + data.lastIndex];
    }
    offset += document.length;
  }
}
