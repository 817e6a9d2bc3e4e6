import { inspect } from 'node:util';

/** A frame of a stack that is in a file, and not in Node.js or in a package. */
const FRAME = /^\s+at (?!.*(?:node_modules|node:|data:)).*[/\\]([^/\\]+:\d+):\d+\)?$/m;

/** What a user's code threw, and where. It can be anything. */
export function describeThrown(thrown: unknown): string {
  if (!(thrown instanceof Error)) return typeof thrown === 'string' ? thrown : inspect(thrown, { depth: 1 });
  const place = FRAME.exec(thrown.stack ?? '')?.[1];
  // `fetch` says only "fetch failed", and keeps the reason in its cause.
  const cause = thrown.cause instanceof Error ? ` (${thrown.cause.message})` : '';
  return `${thrown.name === 'Error' ? '' : `${thrown.name}: `}${thrown.message}${cause}${place ? ` [${place}]` : ''}`;
}
