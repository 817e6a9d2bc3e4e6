import { type CelValue, isCelList, isCelMap } from '@bufbuild/cel';

/** What a call costs, in steps, beyond the sizes of its operands. A method's target is its first operand. */
type Cost = (...operands: CelValue[]) => number;

const lengthOf = (value: CelValue | undefined): number =>
  typeof value === 'string' || value instanceof Uint8Array ? value.length : 0;

const perCharacter =
  (steps: number): Cost =>
  (text) =>
    lengthOf(text) * steps;

const fixed =
  (steps: number): Cost =>
  () =>
    steps;

/** V8 searches in linear time for up to this many characters, and compares any more of them afresh at each place. */
const LINEAR_SEARCH_LENGTH = 250;

const search: Cost = (text, part) =>
  lengthOf(text) / 16 + (placesFor(text, part) * Math.max(0, lengthOf(part) - LINEAR_SEARCH_LENGTH)) / 64;

const searchBackwards: Cost = (text, part) => (placesFor(text, part) * (4 + lengthOf(part))) / 64;

/** At worst, the text is nothing but separators. */
const split: Cost = (text, separator) =>
  search(text, separator) + lengthOf(text) / (4 * Math.max(1, lengthOf(separator)));

const join: Cost = (list, separator) => (isCelList(list) ? list.size * (1 + lengthOf(separator) / 16) : 0);

/** A named time zone, and each `%f`, make the library set up one of Intl's formatters. */
const INTL_STEPS = 1000;

const inTimeZone: Cost = (_time, zone) => (zone === undefined ? 20 : INTL_STEPS);

const format: Cost = (template, values) => {
  const text = String(template);
  if (text.length > 1_000_000) return text.length;
  const clauses = (letters: RegExp): number => text.match(letters)?.length ?? 0;
  const stepsPerCharacter = clauses(/%(\.\d*)?x/gi) > 0 ? 3 : 1 / 16;
  return text.length + INTL_STEPS * clauses(/%(\.\d*)?f/g) + printing(values, stepsPerCharacter);
};

/** Maps are printed in the order of their keys. */
function printing(value: CelValue | undefined, stepsPerCharacter: number): number {
  let steps = 10 + lengthOf(value) * stepsPerCharacter;
  if (isCelList(value)) for (const item of value) steps += printing(item, stepsPerCharacter);
  if (isCelMap(value))
    for (const [key, item] of value) steps += 20 + printing(key, 1) + printing(item, stepsPerCharacter);
  return steps;
}

function placesFor(text: CelValue | undefined, part: CelValue | undefined): number {
  return Math.max(0, lengthOf(text) - lengthOf(part) + 1);
}

const TIME_PARTS = 'FullYear Month Date DayOfMonth DayOfWeek DayOfYear Hours Minutes Seconds Milliseconds';
const OPERATORS = '!_ -_ _==_ _!=_ _<_ _<=_ _>_ _>=_ _*_ _/_ _%_ @in';
/** These take no longer than it does to go through their operands once, which is paid for already. */
const LINEAR = `${OPERATORS} startsWith endsWith charAt substring bool bytes double dyn type`;
const each = (names: string, cost: Cost, prefix = ''): Record<string, Cost> =>
  Object.fromEntries(names.split(' ').map((name) => [prefix + name, cost]));

/** Every function and operator that an expression can call. Changing a figure changes verdicts. */
const COSTS: Readonly<Record<string, Cost>> = {
  ...each(LINEAR, fixed(0)),
  ...each(TIME_PARTS, inTimeZone, 'get'),
  ...each('_+_ _-_', (left) => (typeof left === 'object' ? 10 : 0)),
  ...each('string timestamp duration', fixed(30)),
  ...each('int uint', perCharacter(2)),
  ...each('lowerAscii upperAscii strings.quote', perCharacter(3 / 4)),
  ...each('size trim', perCharacter(1 / 8)),
  ...each('contains indexOf', search),
  lastIndexOf: searchBackwards,
  split,
  join,
  format,
  // These two also charge as they go.
  replace: split,
  matches: (text, pattern) => search(text, pattern) + lengthOf(text) * (1 / 4 + lengthOf(pattern) / 1024),
};

/** A function that a newer library brings would be a way round the limit, until it has a cost. */
export function costOf(name: string): Cost {
  const cost = COSTS[name];
  if (!cost) throw new Error(`The CEL function ${name} has no cost.`);
  return cost;
}
