import { MARKS, ownExpiryOf } from '@sexton/model';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Given } from '../../../test/support/given.ts';
import { testVerdicts } from '../../../test/support/verdict-table.ts';

const CREATED = '2030-01-01T00:00:00.000Z';
const KYVERNO = 'cleanup.kyverno.io/ttl';
function read(annotations) {
  const expiry = ownExpiryOf({ metadata: { annotations } }, CREATED);
  return expiry?.at?.replace(':00.000Z', '') ?? expiry?.type;
}

test.each([
  [MARKS.ttl, '1d12h', '2030-01-02T12:00'],
  [MARKS.ttl, '2w', '2030-01-15T00:00'],
  [MARKS.ttl, '1.5h', '2030-01-01T01:30'],
  [MARKS.ttl, ' 1H 30m\n', '2030-01-01T01:30'],
  [MARKS.expires, '2031-05-04', '2031-05-04T00:00'],
  [MARKS.expires, '2031-05-04T18:00:00+02:00', '2031-05-04T16:00'],
  [MARKS.expires, '2031-05-04 18:00 -0530', '2031-05-04T23:30'],
  [MARKS.expires, '2031-05-04t18:00+02', '2031-05-04T16:00'],
  [MARKS.expires, '2031-05-04 18:00:00 UTC', '2031-05-04T18:00'],
  [KYVERNO, '90m', '2030-01-01T01:30'],
  [KYVERNO, '2031-05-04T180000Z', '2031-05-04T18:00'],
  [KYVERNO, '2031-05-04', '2031-05-04T00:00'],
  ['janitor/ttl', '7d', '2030-01-08T00:00'],
  ['janitor/ttl', 'forever', 'never'],
  ['janitor/expires', '2031-05-04T18:00', '2031-05-04T18:00'],
  ...[
    '',
    '0',
    '30',
    '-1h',
    '1h-5m',
    '1M',
    '1y',
    '1,5h',
    '1e3s',
    '99999999999d',
    '9999w',
    'soon',
    '2031-05-04',
  ].map((text) => [MARKS.ttl, text, 'unreadable']),
  ...[
    '2031-02-30',
    '2031-05-04T18:00',
    '04/05/2031',
    '2031-5-4',
    '2031-05-04T25:00Z',
    '2031-05-04T18:00+25:00',
    '2031-05-04 18:00 EST',
    '0001-01-01T00:00:00Z',
    '1970-01-01T00:00:00Z',
    '1935684000',
    '1h',
  ].map((text) => [MARKS.expires, text, 'unreadable']),
])('%s: %j is %s', (key, text, expected) => {
  expect(read({ [key]: text })).toBe(expected);
});

test('of several, the latest wins, and one that cannot be read could be the latest', () => {
  const two = { [MARKS.ttl]: '1h', 'janitor/expires': '2031-05-04' };
  expect([two, { ...two, 'janitor/ttl': 'forever' }, { ...two, [KYVERNO]: 'x' }, {}].map(read)).toEqual([
    '2031-05-04T00:00',
    'never',
    'unreadable',
    undefined,
  ]);
});

test('no text makes a TTL end before the object began', () => {
  const text = fc.string({ unit: fc.constantFrom(...'0123456789.-+ emshdwM'), maxLength: 14 });
  fc.assert(
    fc.property(
      text,
      (ttl) =>
        (ownExpiryOf({ metadata: { annotations: { [MARKS.ttl]: ttl } } }, CREATED).at ?? CREATED) >= CREATED,
    ),
    { seed: 1, numRuns: 2000 },
  );
});

const living = (ttl, grace = '0s') =>
  new Given({ when: { expired: { from: 'Metadata' } }, grace }).downstream({ [MARKS.ttl]: ttl });
testVerdicts({
  'a TTL that': [
    ['is absent', living(undefined), 'nothing'],
    ['runs', living('1h').after(3599), 'none not-expired'],
    ['is over', living('1h').after(3600), 'delete expired'],
    ['cannot be read', living('1 hour').after(9999), 'hold ttl-invalid'],
    [
      'is extended',
      living('1h')
        .after(3600)
        .plan()
        .downstream({ [MARKS.ttl]: '2h' }),
      'none not-expired',
    ],
    [
      'is shortened into the past',
      living('9h', '60s')
        .plan()
        .after(7200)
        .downstream({ [MARKS.ttl]: '1h' }),
      'wait grace',
    ],
  ],
});
