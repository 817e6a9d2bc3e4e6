const numbers = (length) => Array.from({ length }, (_, index) => index);

/** Each field is about as large as one object can be. */
export const LARGE = {
  lines: 'a line of some text\n'.repeat(50_000),
  same: 'a'.repeat(1_000_000),
  digits: '9'.repeat(1_000_000),
  // The bits of a counter, which never settle into a pattern.
  bits: numbers(60_000)
    .map((each) => each.toString(2))
    .join(''),
  needle: `${'a'.repeat(50_000)}b${'a'.repeat(50_000)}`,
  few: numbers(1000),
  many: numbers(50_000),
  keys: Object.fromEntries(numbers(60_000).map((each) => [`key-${each}`, 'x'])),
  nested: { inner: { many: numbers(50_000) } },
  twin: { inner: { many: numbers(50_000) } },
  repeats: 'a{1000}'.repeat(3000),
  ranges: `(?i)${'[B-\\x{1E942}]'.repeat(500)}`,
  classes: `(?i)${'[\\pL\\pN]'.repeat(2000)}`,
};

/** True, and within the limit. */
export const ANSWERED = [
  "object.lines.replace('\\n', ' ').endsWith('text ')",
  "object.lines.split('\\n').size() == 50001",
  "object.lines.split('\\n').join(',').startsWith('a line')",
  "object.lines.upperAscii().contains('TEXT')",
  "!object.lines.matches('some.*thing')",
  "!object.lines.matches('(?i)password|token')",
  "object.lines.lastIndexOf('a line') == 999980 && object.lines.indexOf('none') == -1",
  'size(object.lines) == 1000000',
  'object.many.all(n, n >= 0)',
  'object.few.all(n, object.many[n] == n && has(object.keys.none) == false)',
  "object.few.all(n, string(n).matches('^[0-9]{1,4}$'))",
  'object.nested == object.twin',
];

/** Over the limit in a single call. */
export const COSTLY = [
  "object.same.replace('a', object.same) == ''",
  "object.same.replace('', object.same) == ''",
  "object.many.map(n, '').join(object.same) == ''",
  'object.same.contains(object.needle)',
  'object.same.indexOf(object.needle) > 0',
  'object.same.lastIndexOf(object.needle) > 0',
  'object.same.split(object.needle) == []',
  "object.bits.matches('1[01]{20}[2-3]')",
  "''.matches(object.repeats)",
  "''.matches(object.ranges)",
  "''.matches(object.classes)",
  'int(object.digits) > 0',
  "object.few.map(n, '%f').join().format(object.few.map(n, 1.5)) == ''",
  "'%x%x'.format([object.same, object.same]) == ''",
];

/** Slow enough to stall a loop, with the least that each must be charged. `n` is a number. */
export const SLOW: [string, number][] = [
  ['size(object.same) > 0', 100_000],
  ["object.same.lowerAscii() != ''", 500_000],
  ["strings.quote(object.same) != ''", 500_000],
  ["object.same.split('').size() > 0", 250_000],
  ["object.same.trim() != ''", 100_000],
  ["object.same + object.same != ''", 50_000],
  ["bytes(object.same) != b''", 30_000],
  ['double(object.digits) > 0.0', 15_000],
  ['object.nested == object.twin', 150_000],
  ['object.nested in [object.twin]', 150_000],
  ['49999 in object.many', 100_000],
  ['!(n in object.keys)', 120_000],
  ['object.keys[n] == 1 || true', 70_000],
  ['object.keys[object.same] == 1 || true', 15_000],
  ['size({object.same: 1}) == 1', 15_000],
  ['size(object.many + object.many) > 0', 150_000],
  ["'%s'.format([object.nested]) != ''", 500_000],
  ["!'x'.matches('^' + string(n))", 500],
  ["timestamp(n).getHours('Asia/Kolkata') >= 0", 1000],
  [`${'object.none || '.repeat(10)}true`, 90],
];
