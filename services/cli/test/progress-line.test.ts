import { PassThrough } from 'node:stream';
import { afterEach, expect, test, vi } from 'vitest';
import { ProgressLine } from '../src/text/progress-line.ts';

afterEach(() => vi.unstubAllEnvs());

const ERASE = '\u001b[1G\u001b[2K';

/** What is written while work of 100 equal steps goes by. */
function shownOn(terminal, stepMs) {
  vi.stubEnv('TERM', 'xterm');
  const stream = Object.assign(new PassThrough(), terminal);
  let nowMs = 0;
  const line = new ProgressLine(stream, () => nowMs);
  for (let done = 1; done <= 100; done += 1) {
    nowMs += stepMs;
    line.show('Replaying', done, 100);
  }
  line.clear();
  return String(stream.read() ?? '');
}

test('on a terminal it says how much is done and left, and leaves nothing behind', () => {
  const drawn = shownOn({ isTTY: true }, 2000).split(ERASE);
  expect([drawn[0], drawn[9], drawn[89], drawn.at(-2), drawn.at(-1)]).toEqual([
    'Replaying: 1%',
    'Replaying: 10%, about 3m left',
    'Replaying: 90%, about 20s left',
    'Replaying: 100%',
    '',
  ]);
});

test('no line wraps', () => {
  expect(shownOn({ isTTY: true, columns: 10 }, 2000).split(ERASE)[9]).toBe('Replaying');
});

test('a pipe gets nothing, and nor does work that is soon over', () => {
  expect([shownOn({}, 2000), shownOn({ isTTY: true }, 4)]).toEqual(['', '']);
});
