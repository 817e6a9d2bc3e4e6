import { expect, test } from 'vitest';
import { listFlag } from '../src/flags.ts';

const parse = (text) => listFlag('--list <values>', '').parseArg(text, []);

test.each([
  ['cm, secret,,', ['cm', 'secret']],
  ['cm:data["a,b"],cm:data.c', ['cm:data["a,b"]', 'cm:data.c']],
  ["cm:data['a,\"b'],cm:data[c,d]", ["cm:data['a,\"b']", 'cm:data[c,d]']],
  ['"clusterrole/a,b",ns/c', ['clusterrole/a,b', 'ns/c']],
  ["o'brien/rules,o'neill/rules", ["o'brien/rules", "o'neill/rules"]],
])('%s is the list %j', (text, values) => expect(parse(text)).toEqual(values));

test.each([',', '""'])('%s is refused, as it names nothing', (text) =>
  expect(() => parse(text)).toThrow('must not be empty'),
);
