import { SourceMap, type SourceMapping } from 'node:module';
import { basename } from 'node:path';
import { unescape as decode } from 'node:querystring';
import { inspect } from 'node:util';

const FRAME = /^ +at (?:.*? \(|async )?(.+):(\d+):(\d+)\)?$/gm;
const NOT_THE_AUTHORS = /node_modules|^(node:|data:|evalmachine)/;
const OWN_FOLDER = new URL('.', import.meta.url).pathname;

/** Node.js applies no source map to a module that is run from memory. */
const sourceMaps = new Map<string, SourceMap>();

export function registerSourceMap(script: string, json: string): void {
  sourceMaps.set(script, new SourceMap(JSON.parse(json)));
}

/** What a user's code threw, and where. It can be anything. */
export function describeThrown(thrown: unknown): string {
  if (!(thrown instanceof Error)) return typeof thrown === 'string' ? thrown : inspect(thrown, { depth: 1 });
  const place = placeIn(String(thrown.stack));
  // `fetch` says only "fetch failed", and keeps the reason in its cause.
  const cause = thrown.cause instanceof Error ? ` (${thrown.cause.message})` : '';
  return `${thrown.name === 'Error' ? '' : `${thrown.name}: `}${thrown.message}${cause}${place ? ` [${place}]` : ''}`;
}

/** The innermost frame that is in the author's own files, and not in Node.js, a package or Sexton. */
function placeIn(stack: string): string | undefined {
  for (const [, script = '', line, column] of stack.matchAll(FRAME)) {
    const mapped = sourceMaps.get(script)?.findEntry(Number(line) - 1, Number(column) - 1);
    const { originalSource, originalLine = 0 }: Partial<SourceMapping> = mapped ?? {};
    if (originalSource) return `${basename(decode(originalSource))}:${originalLine + 1}`;
    if (!mapped && !NOT_THE_AUTHORS.test(script) && !script.includes(OWN_FOLDER))
      return `${basename(script)}:${line}`;
  }
  return undefined;
}
