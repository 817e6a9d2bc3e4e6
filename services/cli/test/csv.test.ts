import { expect, test } from 'vitest';
import { csvRow } from '../src/text/csv.ts';

test("an object's text stays one cell of text", () => {
  expect(csvRow(['=cmd|x', ' @sum(1)', '-1', 'a,"b"', 'a;=1', 'two\nlines', null, 7])).toBe(
    `'=cmd|x,' @sum(1),'-1,"a,""b""","a;=1",two\\u000alines,,7`,
  );
});
