import { RateLimiter, TaskGroup } from '@sexton/engine';
import { ProcessClock, Timeline } from '@sexton/simulator';
import { onTestFinished, vi } from 'vitest';

/** What the planner gives each of its parts, on a log that is written by hand and a simulated clock. */
export async function planning(given, cluster = {}) {
  const { store, now } = await given.save();
  const timeline = new Timeline(now);
  const clock = new ProcessClock(timeline);
  const tasks = new TaskGroup();
  onTestFinished(() => {
    tasks.stop();
    return tasks.join();
  });
  const runtime = { clock, random: () => 0, logger: { warn: vi.fn() } };
  const context = { ...runtime, store, term: store, cluster, rateLimiter: new RateLimiter(clock, 1000) };
  return { store, timeline, tasks, context };
}
