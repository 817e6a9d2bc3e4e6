import { IdleBackoff } from '@sexton/engine';
import { CLEANUP_RULE, plus } from '@sexton/model';
import { expect, test } from 'vitest';
import { ruleSpec } from '../../../packages/model/src/rules/rule-schema.ts';
import { setCoverage } from '../src/coverage.ts';
import { Heartbeat } from '../src/heartbeat.ts';
import { watching } from './watching.ts';

/** A running heartbeat, in a log whose one kind is live. By default that kind's view is one second old. */
async function beating(sources = {}) {
  const given = await watching();
  const { context, timeline, signal } = given;
  const idleBackoff = new IdleBackoff(context.runtime.clock);
  context.store.onAppend(idleBackoff.reset);
  await context.append((log) => setCoverage(log, 'ConfigMap', '', { state: 'live' }));
  const defaults = {
    currentAt: () => plus(timeline.now(), -1000),
    isDiscoveryPending: () => false,
    onTick() {},
  };
  const heartbeat = new Heartbeat(context, { ...defaults, ...sources });
  heartbeat.run(idleBackoff, signal);
  return { ...given, heartbeat, beats: () => given.entries('heartbeat') };
}

function addRule({ context }, grace: string) {
  const spec = ruleSpec.parse({
    mode: 'Enforce',
    match: { kinds: ['ConfigMap'] },
    when: { expired: { after: '1h' } },
    grace,
  });
  const rule = {
    name: 'r',
    ruleKind: CLEANUP_RULE,
    source: 'file',
    origin: 'f',
    kinds: ['ConfigMap'],
    problem: null,
  };
  return context.append((log) => log.add({ type: 'rule', ...rule, spec }));
}

test('an idle watcher beats every 30 seconds, with the time up to which its slowest kind is current', async () => {
  const { timeline, beats } = await beating();

  await timeline.advance(61_000);

  expect(await beats()).toMatchObject([
    { currentAt: '2030-01-01T00:00:29.000Z', laggard: 'ConfigMap', stalled: false },
    { currentAt: '2030-01-01T00:00:59.000Z', laggard: 'ConfigMap', stalled: false },
  ]);
});

test.each([
  ['a kind has not caught up', { currentAt: () => null }],
  ['discovery is pending', { isDiscoveryPending: () => true }],
])('while %s, a heartbeat does not claim a current view', async (_, sources) => {
  const { timeline, beats } = await beating(sources);

  await timeline.advance(31_000);

  expect(await beats()).toMatchObject([{ currentAt: null }]);
});

test('a process that was frozen says so at once, and does not claim a current view', async () => {
  const { timeline, beats, context } = await beating();
  await timeline.advance(500);

  context.runtime.clock.frozenUntilMs = 10_000;
  await timeline.advance(10_000);

  expect(await beats()).toMatchObject([{ stalled: true, currentAt: null }]);
});

test.each([
  ['0s', true],
  ['1m', false],
])(
  'with an enforced rule whose grace is %s, short watches and heartbeats in other commits are on: %s',
  async (grace, isOn) => {
    const given = await beating();
    await addRule(given, grace);
    await given.timeline.advance(3000);

    await given.context.append((log) => given.heartbeat.addToCommit(log));

    expect(given.context.shortWatchMode.longWatchSignal.aborted).toBe(isOn);
    expect(await given.beats()).toHaveLength(isOn ? 1 : 0);
  },
);
