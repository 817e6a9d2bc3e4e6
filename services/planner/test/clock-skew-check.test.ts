import { isSkewed, plus } from '@sexton/model';
import { expect, test, vi } from 'vitest';
import { entriesIn } from '../../../test/support/given-executor.ts';
import { GivenStore } from '../../../test/support/given-store.ts';
import { ClockSkewCheck } from '../src/clock-skew-check.ts';
import { planning } from './planning.ts';

const EXPIRY = { when: { expired: { after: '1h' } } };

async function checking(spec, server) {
  const cluster = {};
  const { store, timeline, tasks, context } = await planning(new GivenStore(spec), cluster);
  cluster.time = vi.fn(async () => {
    const at = plus(timeline.now(), server.aheadMs ?? 0);
    await context.clock.sleep(server.replyMs ?? 0, tasks.signal);
    return server.failure ?? { type: 'time', at };
  });
  const [check, onRecorded] = [new ClockSkewCheck(context), vi.fn()];
  tasks.spawn((signal) => check.run(signal, onRecorded));
  const recorded = async (afterMs) => {
    await timeline.advance(afterMs);
    return (await entriesIn(store, 'clock')).map(({ offsetMs }) =>
      isSkewed(offsetMs) ? 'skewed' : 'agreed',
    );
  };
  return { check, cluster, onRecorded, recorded };
}

test('the server is not asked while no rule goes by the time', async () => {
  const { cluster, recorded } = await checking({}, { aheadMs: 3_600_000 });
  expect([await recorded(30_000), cluster.time.mock.calls]).toEqual([[], []]);
});

test.each([3_600_000, -3_600_000])(
  'a skew of %i ms is recorded when it begins and when it ends',
  async (aheadMs) => {
    const server = { aheadMs };
    const { recorded } = await checking(EXPIRY, server);
    expect(await recorded(35_000)).toEqual(['skewed']);
    server.aheadMs = 0;
    expect(await recorded(30_000)).toEqual(['skewed', 'agreed']);
  },
);

test('a slow reply is no skew', async () => {
  const { cluster, recorded } = await checking(EXPIRY, { replyMs: 600_000 });
  expect([await recorded(615_000), cluster.time.mock.calls.length]).toEqual([[], 2]);
});

test.each([
  ['answers', {}, ['agreed']],
  ['fails', { failure: { type: 'failed', reason: 'unreachable', message: 'No.' } }, []],
])(
  'a comparison that an expiry demands is recorded only with an answer: the server %s',
  async (_name, server, expected) => {
    const { check, onRecorded, recorded } = await checking(EXPIRY, server);
    expect(await recorded(1000)).toEqual([]);
    check.demand();
    expect([await recorded(1), onRecorded.mock.calls.length]).toEqual([expected, expected.length]);
  },
);
