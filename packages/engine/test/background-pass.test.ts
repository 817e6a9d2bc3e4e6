import { plus } from '@sexton/model';
import { livingOf } from '@sexton/state';
import { expect, test } from 'vitest';
import { BackgroundPass } from '../src/planning/background-pass.ts';

const START = '2030-01-01T00:00:00.000Z';

test.each([
  ['a quiet log', 1, 10],
  ['a log that stays busy', 1000, 70],
])(
  'on %s, which grows by %i records a second, the first pass begins after %i s',
  async (_name, growth, expected) => {
    const pass = new BackgroundPass(START);
    const takeAt = (second) => {
      const snapshot = { head: { position: second * growth }, scan: async () => ['a'] };
      return pass.take(snapshot, [livingOf('ConfigMap')], plus(START, 1000 * second));
    };
    let second = 0;
    while ((await takeAt(second)).length === 0 && second < 1000) second += 1;
    expect(second).toBe(expected);
  },
);
