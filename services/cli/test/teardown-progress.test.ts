import { PassThrough } from 'node:stream';
import { afterEach, expect, test, vi } from 'vitest';
import { ProgressView } from '../src/text/teardown-progress.ts';

afterEach(() => vi.useRealTimers().unstubAllEnvs());

/** What is written while one object waits for its finalizer for ten seconds, and then goes. */
function shownOn(terminal) {
  vi.useFakeTimers({ toFake: ['performance'] }).stubEnv('TERM', 'xterm');
  const stream = Object.assign(new PassThrough(), terminal);
  const view = new ProgressView(stream);
  const widget = {
    object: { kind: 'Widget.a.io', namespace: 'ops', name: 'w\u001b[2J' },
    state: 'due',
    finalizers: [],
  };
  for (let second = 0; second <= 10; second += 1) {
    view.show({ stage: 0, wave: 0, tracked: [widget] });
    Object.assign(widget, { state: 'going', finalizers: ['a.io/slow'] });
    vi.advanceTimersByTime(1000);
  }
  widget.state = 'gone';
  view.finish();
  return String(stream.read());
}

test('in a pipe it is plain lines, and none is repeated', () => {
  expect(shownOn({}).split('\n')).toEqual([
    'Stage 1, custom resources: deleting 1 object.',
    'Stage 1, custom resources: 0 of 1 gone, 1 going.',
    '  Widget.a.io ops/w\\u001b[2J: It waits for the finalizer a.io/slow.',
    'Stage 1, custom resources: 1 of 1 gone.',
    '',
  ]);
});

test('on a terminal it draws over itself, and no line wraps', () => {
  const shown = shownOn({ isTTY: true, columns: 50 });
  expect(shown).toContain('It waits for the fi\n\u001b[2A');
  expect(shown).toMatch(/1 of 1 gone.\n$/);
});
