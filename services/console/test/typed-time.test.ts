import { expect, test } from 'vitest';
import { spell } from '../src/widgets/time.tsx';
import { readTypedTime } from '../src/widgets/typed-time.ts';

const now = '2030-01-02T12:00:00.000Z';

test.each([
  ['9:10 utc', '2030-01-02T09:10:00.000Z', '2030-01-02T09:10:59.999Z'],
  ['29 Dec 09:10:10 UTC', '2029-12-29T09:10:10.000Z', '2029-12-29T09:10:10.999Z'],
  ['3 Sept 2020 09:10:10.5 UTC', '2020-09-03T09:10:10.500Z', '2020-09-03T09:10:10.500Z'],
  ['3 january utc', '2030-01-03T00:00:00.000Z', '2030-01-03T23:59:59.999Z'],
  [' 2029-12-29T09:10Z ', '2029-12-29T09:10:00.000Z', '2029-12-29T09:10:59.999Z'],
])('%s is from %s to %s', (text, start, end) => {
  expect([readTypedTime(text, { now }), readTypedTime(text, { now, isEnd: true })]).toEqual([start, end]);
});

test('a time of day starts in the past, and ends on the day of its start or the next', () => {
  const from = readTypedTime('23:50 UTC', { now });
  expect([
    from,
    ...['23:55 UTC', '0:10 UTC'].map((text) => readTypedTime(text, { now, isEnd: true, from })),
  ]).toEqual(['2030-01-01T23:50:00.000Z', '2030-01-01T23:55:59.999Z', '2030-01-02T00:10:59.999Z']);
});

test('whatever a page prints can be read back', () => {
  for (let month = 0; month < 12; month += 1) {
    const at = new Date(Date.UTC(2021, month, 9, 22, 4, 5, 67)).toISOString();
    const [local, utc = ''] = spell(at, true);
    for (const text of [local, `${local}\n${utc}`]) expect(readTypedTime(text, { now })).toBe(at);
  }
});

test.each(['', '2h', 'now', '31 Feb', '2030-13-01', '25:00', '3 Foo', '2030-01-01T09:00:00+02:00'])(
  '"%s" is left for the server',
  (text) => expect(readTypedTime(text, { now })).toBe(text),
);
