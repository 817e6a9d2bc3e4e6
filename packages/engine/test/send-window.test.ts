import { ProcessClock, Timeline } from '@sexton/simulator';
import { expect, test } from 'vitest';
import { SendWindow } from '../src/executor/send-window.ts';

test.each([
  ['quick replies let the next ones go', 10, { 0: 32, 10: 32, 20: 32, 30: 4 }],
  ['slow replies keep none waiting for more than half a second', 20_000, { 0: 32, 500: 68 }],
])('%s', async (_name, replyMs, expected) => {
  const timeline = new Timeline();
  const clock = new ProcessClock(timeline);
  const window = new SendWindow(clock);
  for (const startMs of [0, 60_000]) {
    const sentAtMs = {};
    const send = () => {
      sentAtMs[timeline.nowMs - startMs] = (sentAtMs[timeline.nowMs - startMs] ?? 0) + 1;
      return clock.sleep(replyMs);
    };
    for (let count = 0; count < 100; count += 1) void window.run(send);
    await timeline.advance(60_000);
    expect(sentAtMs).toEqual(expected);
  }
});
