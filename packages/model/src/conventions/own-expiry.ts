import type { JsonObject } from '../json/json.ts';
import { clip } from '../text/clip.ts';
import type { Instant } from '../time/instant.ts';
import { CONVENTIONS } from './conventions.ts';
import { NEVER } from './expiry-formats.ts';
import { markValues } from './metadata.ts';

export type OwnExpiry =
  | { readonly type: 'at'; readonly at: Instant; readonly mark: string }
  | { readonly type: 'never'; readonly mark: string }
  | { readonly type: 'unreadable'; readonly mark: string; readonly expected: string };

const EXPIRY_MARKS = CONVENTIONS.flatMap(({ expiryMarks = [] }) => expiryMarks);
/** The labels and annotations with which an object asks for a life of its own. */
export const EXPIRY_KEYS = EXPIRY_MARKS.map(({ key }) => key);

/** The latest expiry that an object asks for. One that cannot be read could be the latest of all. */
export function ownExpiryOf(body: JsonObject, createdAt: Instant): OwnExpiry | null {
  let latest: { at: Instant; mark: string } | undefined;
  for (const { key, formats, expected } of EXPIRY_MARKS) {
    for (const value of markValues(body, key)) {
      const mark = `${key}: ${clip(JSON.stringify(value), 60)}`;
      const at = formats.map((read) => read(value.trim(), createdAt)).find((each) => each !== null);
      const advice = value.trim() === '0' ? '0s for at once, or "forever"' : expected;
      if (!at) return { type: 'unreadable', mark, expected: advice };
      if (!latest || at > latest.at) latest = { at, mark };
    }
  }
  if (!latest) return null;
  return latest.at === NEVER ? { type: 'never', mark: latest.mark } : { type: 'at', ...latest };
}
