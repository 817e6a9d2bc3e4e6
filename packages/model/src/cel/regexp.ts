import { RE2JS } from '@bufbuild/re2';
import { spend } from './budget.ts';

/** The patterns of one evaluation. A pattern learns as it runs, so keeping it longer would make its cost vary. */
const compiled = new Map<string, RE2JS>();

export function forgetPatterns(): void {
  compiled.clear();
}

/** RE2 is linear in the text, but by a factor that only running it shows. So each instruction that it visits is charged. */
export function matches(text: string, pattern: string): boolean {
  return (compiled.get(pattern) ?? compile(pattern)).test(text);
}

function compile(pattern: string): RE2JS {
  spend(pattern.length * 20);
  spend(costToCompile(pattern));
  const regexp = RE2JS.compile(pattern);
  const { prog } = regexp.re2();
  const instructionAt = prog.getInst.bind(prog);
  prog.getInst = (place) => {
    spend(1 / 4);
    return instructionAt(place);
  };
  compiled.set(pattern, regexp);
  return regexp;
}

/** RE2 refuses repeats that come to more, even when they are nested. */
const MAX_REPEAT = 1000;

/** Compiling cannot be interrupted, so this is an upper bound from the pattern's text. */
function costToCompile(pattern: string): number {
  let [instructions, copies] = [pattern.length, 1];
  for (const [, group, least, most] of pattern.matchAll(/(\)|\\E)?\{(\d{1,4})(?:,(\d{0,4}))?\}/g)) {
    const times = Math.max(1, Number(least), Number(most ?? 0));
    if (group) copies = Math.min(MAX_REPEAT, copies * times);
    else instructions += times;
  }
  const count = (part: RegExp): number => pattern.match(part)?.length ?? 0;
  // To ignore case in a range, RE2 goes through every character of it.
  const folding = /\(\?[a-zU]*i/.test(pattern)
    ? 2000 * count(/-[^ -~]/g) + 200_000 * count(/-(\\x\{|[\u0800-\uffff])/g)
    : 0;
  return 500 + 10 * instructions * copies + 10_000 * count(/\\p/gi) + folding;
}
