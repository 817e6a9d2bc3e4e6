import type { Convention } from '../convention.ts';
import { dateInUtc, timeToLive } from '../expiry-formats.ts';

export const KUBE_JANITOR: Convention = {
  expiryMarks: [
    { key: 'janitor/ttl', formats: [timeToLive], expected: 'a duration such as 7d, or "forever"' },
    { key: 'janitor/expires', formats: [dateInUtc], expected: 'a date such as 2031-05-04T18:00:00Z' },
  ],
  markPrefix: 'janitor/',
};
