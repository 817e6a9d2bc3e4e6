import {
  clip,
  type Instant,
  type JsonObject,
  KYVERNO_MARKS,
  lacksZone,
  MARKS,
  markValues,
  parseDuration,
  parseInstant,
  plus,
} from '@sexton/model';

export type OwnExpiry =
  | { readonly type: 'at'; readonly at: Instant; readonly mark: string }
  | { readonly type: 'never'; readonly mark: string }
  | { readonly type: 'unreadable'; readonly mark: string; readonly expected: string };

/** Gives the time of expiry, `never`, or null for a text that it cannot read. */
type Reader = (text: string, createdAt: Instant) => Instant | null;

/** It sorts after every instant, so that it is the latest. */
const NEVER = 'never';

const ttl: Reader = (text, createdAt) => {
  if (/^(forever|never)$/i.test(text)) return NEVER;
  // To some tools a bare 0 is "at once", and to others "never".
  const ttlMs = text === '0' ? null : parseDuration(text);
  return ttlMs === null ? null : plus(createdAt, ttlMs);
};

/** Go's zero time and the Unix epoch are what a template writes when it has no date. */
const dateInUtc: Reader = (text) => {
  const at = parseInstant(text);
  return at !== null && at >= '1971' ? at : null;
};

const dateWithZone: Reader = (text, createdAt) => (lacksZone(text) ? null : dateInUtc(text, createdAt));

const FORMS: readonly {
  readonly key: string;
  readonly readers: readonly Reader[];
  readonly expected: string;
}[] = [
  { key: MARKS.ttl, readers: [ttl], expected: 'a duration such as 90m or 1d12h' },
  {
    key: MARKS.expires,
    readers: [dateWithZone],
    expected: 'a date, or a time with its zone such as 2031-05-04T18:00+02:00',
  },
  {
    key: KYVERNO_MARKS.ttl,
    readers: [ttl, dateInUtc],
    expected: 'a duration, or a date such as 2031-05-04T180000Z',
  },
  { key: 'janitor/ttl', readers: [ttl], expected: 'a duration such as 7d, or "forever"' },
  { key: 'janitor/expires', readers: [dateInUtc], expected: 'a date such as 2031-05-04T18:00:00Z' },
];

/** The latest expiry that an object asks for. One that cannot be read could be the latest of all. */
export function ownExpiryOf(body: JsonObject, createdAt: Instant): OwnExpiry | null {
  let latest: { at: Instant; mark: string } | undefined;
  for (const { key, readers, expected } of FORMS) {
    for (const value of markValues(body, key)) {
      const mark = `${key}: ${clip(JSON.stringify(value), 60)}`;
      const at = readers.map((read) => read(value.trim(), createdAt)).find((each) => each !== null);
      if (!at)
        return {
          type: 'unreadable',
          mark,
          expected: value.trim() === '0' ? '0s for at once, or "forever"' : expected,
        };
      if (!latest || at > latest.at) latest = { at, mark };
    }
  }
  if (!latest) return null;
  return latest.at === NEVER ? { type: 'never', mark: latest.mark } : { type: 'at', ...latest };
}
