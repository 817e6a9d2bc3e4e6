import { expect, test } from 'vitest';
import { linkTo } from './cleanup/workload.ts';
import { recorded } from './recorded.ts';

const filesOf = (spec, name = 'orphans') => [
  {
    file: 'r.json',
    text: JSON.stringify({
      apiVersion: 'sexton.dev/v1alpha1',
      kind: 'CleanupRule',
      metadata: { name },
      spec,
    }),
  },
];
const orphans = (more = {}) =>
  filesOf({
    match: { kinds: ['ConfigMap'] },
    when: { triggerGone: { from: 'Annotation' } },
    grace: '10s',
    ...more,
  });
const expiring = (after) =>
  filesOf({ match: { kinds: ['ConfigMap'] }, when: { expired: { after } }, grace: '0s' });
const namesOf = (items) => items.map(({ name }) => name).sort();

/** A chain, a kept object, a trigger that comes back in time, and one that lives. */
async function workload({ world, create, remove, settle }) {
  const [gone, back, alive] = ['gone', 'back', 'alive'].map((name) => create('ServiceAccount', name));
  const first = create('ConfigMap', 'first', [], { annotations: linkTo(gone) });
  create('ConfigMap', 'second', [], {
    annotations: { ...linkTo(first), 'sexton.dev/trigger-kind': 'ConfigMap' },
  });
  create('ConfigMap', 'kept', [], { annotations: { ...linkTo(gone), 'sexton.dev/keep': 'true' } });
  const { 'sexton.dev/trigger-uid': _, ...byName } = linkTo(back);
  create('ConfigMap', 'reprieved', [], { annotations: byName });
  create('ConfigMap', 'wanted', [], { annotations: linkTo(alive) });
  await settle();
  remove(gone, back);
  await settle();
  create('ServiceAccount', 'back');
  await world.timeline.advance(40_000);
}

test('a backtest over a recording gives the deletions, the holds and the times of enforcing the rule', async () => {
  const [recording, enforcing] = [await recorded({ rules: 0 }), await recorded({ grace: '10s' })];
  for (const scene of [recording, enforcing]) await workload(scene);
  const real = (await enforcing.answers.deletions({ state: 'deleted' })).items.reverse();
  expect(namesOf(real)).toEqual(['first', 'second']);

  for (const [{ answers }, state] of [
    [recording, 'alive'],
    [enforcing, 'deleted'],
  ]) {
    const report = await answers.backtest({ files: orphans() });
    expect(report).toMatchObject({
      held: [{ name: 'kept', reason: 'keep' }],
      pending: [],
      spared: [],
      gaps: [],
    });
    expect(report.items).toMatchObject(
      real.map(({ name, reason, at }) => ({
        name,
        reason,
        actual: { state },
        at: expect.toSatisfy((time) => Math.abs(Date.parse(time) - Date.parse(at)) < 2000),
      })),
    );
  }
});

test('it says what a longer grace would have spared, what a budget would have held, and what is yet to go', async () => {
  const scene = await recorded({ grace: '10s' });
  await workload(scene);
  expect(await scene.answers.backtest({ files: orphans({ grace: '1h' }) })).toMatchObject({
    items: [],
    pending: [{ name: 'first' }],
    spared: [{ name: 'first' }, { name: 'second' }],
  });

  const renamed = orphans({ grace: '15s' }).map((file) => ({
    ...file,
    text: file.text.replace('orphans', 'renamed'),
  }));
  expect(await scene.answers.backtest({ files: renamed })).toMatchObject({
    items: [{ name: 'first', actual: { rule: 'orphans' } }, { name: 'second' }],
    spared: [],
  });

  const recording = await recorded({ rules: 0 });
  await workload(recording);
  const tight = await recording.answers.backtest({ files: orphans({ budget: { max: 1, per: '1h' } }) });
  expect([tight.items, tight.held.find(({ name }) => name === 'first').reason]).toEqual([[], 'budget']);
  expect(namesOf((await recording.answers.backtest({ files: orphans(), since: '5s' })).pending)).toEqual([
    'first',
  ]);
});

test('it says what was still changing afterwards, in what would have gone with it too', async () => {
  const { world, answers, create, server } = await recorded({ rules: 0 });
  const [busy] = [create('ConfigMap', 'busy'), create('ConfigMap', 'idle')];
  const helper = create('ServiceAccount', 'helper', [busy]);
  await world.timeline.advance(60_000);
  server.update(helper, { labels: { used: 'yes' } });
  create('ServiceAccount', 'later', [busy]);
  await world.timeline.advance(2000);
  expect((await answers.backtest({ files: expiring('30s') })).items).toMatchObject([
    { name: 'busy', blastRadius: { count: 1 }, changesAfter: { count: 2 } },
    { name: 'idle', changesAfter: { count: 0 } },
  ]);
});

test('nothing is deleted within a gap, and the gap is named', async () => {
  const { world, answers, create, sexton, settle } = await recorded({ rules: 0 });
  create('ConfigMap', 'old');
  await settle();
  sexton.terminate();
  await world.timeline.advance(300_000);
  const backAt = world.timeline.now();
  world.start(['watcher']);
  await world.timeline.advance(5000);
  expect(await answers.backtest({ files: expiring('1m') })).toMatchObject({
    items: [{ at: expect.toSatisfy((at) => at >= backAt) }],
    gaps: [{ code: 'not-recording' }],
  });
});

test('a pruned log is backtested from its cut', async () => {
  const scene = await recorded({ rules: 0 });
  await workload(scene);
  await scene.world.operator.prune(0);
  await scene.world.timeline.advance(40_000);
  const report = await scene.answers.backtest({ files: orphans() });
  expect([namesOf(report.items), report.unseen.map(({ code }) => code)]).toEqual([
    ['first', 'second'],
    expect.arrayContaining(['pruned']),
  ]);
});

test.each([
  [filesOf({ match: { kinds: ['Podd'] }, when: { expired: { after: '1d' } } }), 'Unknown kind "Podd"'],
  [[{ file: 'empty.yaml', text: '# nothing' }], 'hold no rules'],
])('rules that cannot be run are refused', async (files, message) => {
  await expect((await recorded({ rules: 0 })).answers.backtest({ files })).rejects.toThrow(message);
});
