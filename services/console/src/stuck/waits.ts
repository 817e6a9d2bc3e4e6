/** How long an object must have been terminating, by the value that the URL has for it. */
export const WAITS = {
  '0s': { label: 'Any time', ms: 0 },
  '1m': { label: 'Over a minute', ms: 60_000 },
  '10m': { label: 'Over 10 minutes', ms: 600_000 },
  '1h': { label: 'Over an hour', ms: 3_600_000 },
  '24h': { label: 'Over a day', ms: 86_400_000 },
};
type Wait = keyof typeof WAITS;

export const DEFAULT_WAIT: Wait = '1m';

export function waitIn({ for: wait = '' }: Readonly<Record<string, string>>): Wait {
  return Object.hasOwn(WAITS, wait) ? (wait as Wait) : DEFAULT_WAIT;
}
