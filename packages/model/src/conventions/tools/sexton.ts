import { MARKS } from '../../objects/marks.ts';
import type { Convention } from '../convention.ts';
import { dateWithZone, timeToLive } from '../expiry-formats.ts';

export const SEXTON: Convention = {
  // Whoever wrote `keep: "yes"` meant to keep it.
  keepMarks: { [MARKS.keep]: (value) => value !== 'false' },
  expiryMarks: [
    { key: MARKS.ttl, formats: [timeToLive], expected: 'a duration such as 90m or 1d12h' },
    {
      key: MARKS.expires,
      formats: [dateWithZone],
      expected: 'a date, or a time with its zone such as 2031-05-04T18:00+02:00',
    },
  ],
  markPrefix: 'sexton.dev/',
};
