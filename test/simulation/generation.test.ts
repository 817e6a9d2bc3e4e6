import { FINALIZER } from '@sexton/model';
import { queriesOn } from '@sexton/protocol';
import { expect, test } from 'vitest';
import { replayForged, storeOn } from './forgery.ts';
import { GENERATION } from './generation/story.ts';
import { World } from './world.ts';

/** A calm world in which one trigger has its downstreams. */
async function settledWorld() {
  const world = new World(1, { story: GENERATION, isCalm: true });
  world.start(['watcher', 'planner', 'worker']);
  const trigger = world.server.create('ServiceAccount', {
    namespace: 'teams',
    name: 'a',
    labels: { tier: 'team', size: 's', colour: 'red' },
  });
  await world.timeline.advance(3000);
  const status = () => queriesOn(storeOn(world.database), world.timeline).status();
  return { world, trigger, status, made: () => world.server.get('ConfigMap', 'made', 'a') };
}

test('a settled cluster gets no write and no decision in ten minutes, restarts and all', async () => {
  const { world } = await settledWorld();
  const decided = () => world.database.log.filter(({ type }) => type.includes('decision')).length;
  await world.timeline.advance(60_000);
  world.replace(world.processes[0], (process) => process.kill());
  await world.timeline.advance(30_000);
  const before = decided();
  await world.timeline.advance(600_000);
  expect([world.writes, decided(), world.violations]).toEqual([3, before, []]);
});

test('a fight over a field slows down, and is reported', async () => {
  const { world, made, status } = await settledWorld();
  const { server, timeline } = world;
  const undo = () =>
    made().data.colour === 'red' && server.update(made(), {}, { data: { ...made().data, colour: 'theirs' } });
  server.listeners.add(() => timeline.after(10, undo));
  undo();
  await timeline.advance(600_000);
  expect(world.writes).toBeLessThan(20);
  expect(await status()).toMatchObject({ healthy: true, notices: [{ code: 'contested' }] });
});

test('a tripped budget keeps the finalizer on, in plain sight, until an approval', async () => {
  const { world, trigger, status } = await settledWorld();
  const { server, timeline } = world;
  world.rules = GENERATION.rulesFor('0s', { max: 1, per: '1m' });
  await timeline.advance(5000);
  server.delete('ServiceAccount', 'teams', 'a');
  await timeline.advance(120_000);
  expect(server.all('ServiceAccount')).toMatchObject([{ metadata: { finalizers: [FINALIZER] } }]);
  expect((await status()).generation.waiting).toMatchObject([
    { uid: trigger.metadata.uid, reason: 'budget', detail: expect.stringContaining('sexton approve') },
  ]);

  await world.operator.approveAll();
  await timeline.advance(8000);
  expect([server.all('ServiceAccount'), server.all('ConfigMap'), world.violations]).toEqual([[], [], []]);
});

const isCreate = ({ verb, action = 'write' }) => verb === 'create' && action === 'write';

test.each([
  [
    'another manifest than the rule gives',
    'unsupported-attempt',
    ({ find }) => Object.assign(find('attempt', isCreate).entry, { manifest: '{}' }),
  ],
  [
    "a patch that takes out others' finalizers",
    'unsupported-attempt',
    ({ find }) => Object.assign(find('attempt').entry, { patch: '[]' }),
  ],
  [
    'a create before the finalizer was seen',
    'unsupported-decision',
    ({ find, blank }) => blank(find('observed', ({ finalizers }) => finalizers.length > 0)),
  ],
  [
    'a write while the watcher had not caught up',
    'unsupported-attempt',
    ({ all, blank }) => all('heartbeat').map(blank),
  ],
  [
    'a write with no decision',
    'attempt-without-decision',
    ({ find, blank }) => blank(find('decision', isCreate)),
  ],
  [
    'a decision that was left out',
    'missing-decision',
    ({ find, blank }) => blank(find('decision', ({ reason }) => reason === 'in-place')),
  ],
])('replay finds %s', async (_name, mismatch, forge) => {
  expect(await replayForged((await settledWorld()).world, forge)).toContain(mismatch);
});

/** Each takes the rule `teams` away. */
const REMOVALS = {
  'from the files of a running watcher': async (world) => {
    world.rules = [];
  },
  'while Sexton is down': async (world) => {
    world.replace(world.processes[0], (process) => process.kill());
    world.rules = [];
  },
  'by a standby that never had it': async (world) => {
    const [files, { config }] = [{ rules: [], errors: [] }, world];
    world.config = {
      ...config,
      fileRules: () => (world.rules.length > 0 && world.isRepaired ? config.fileRules() : files),
    };
    world.start(['watcher', 'planner', 'worker']);
    await world.timeline.advance(3000);
    world.processes.shift().kill();
  },
  'with every other rule at once': async (world) => {
    world.rules = [
      ...world.rules,
      { ...world.rules[0], name: 'other', spec: { ...world.rules[0].spec, mode: 'DryRun' } },
    ];
    await world.timeline.advance(5000);
    world.rules = [];
  },
};

async function worldWithoutRule(removal) {
  const settled = await settledWorld();
  const { world } = settled;
  const { rules } = world;
  const { uid } = settled.made().metadata;
  world.hasSuspendedRule = true;
  await REMOVALS[removal](world);
  await world.timeline.advance(60_000);
  return { ...settled, rules, uid };
}

test('a rule that is removed while Sexton watches takes its downstreams', async () => {
  const { world, made } = await worldWithoutRule('from the files of a running watcher');
  expect([made(), world.violations]).toEqual([undefined, []]);
});

test.each(Object.keys(REMOVALS).slice(1))(
  'a rule that is removed %s holds its downstreams until it is back',
  async (removal) => {
    const { world, made, status, rules, uid } = await worldWithoutRule(removal);
    expect((await status()).notices).toMatchObject([
      { code: 'rule-missing', message: expect.stringContaining('2 objects') },
    ]);
    Object.assign(world, { rules, isRepaired: true });
    await world.timeline.advance(60_000);
    expect([made().metadata.uid, (await status()).notices, world.violations]).toEqual([uid, [], []]);
  },
);

test('an approval deletes what a missing rule made, and frees its triggers', async () => {
  const { world } = await worldWithoutRule('while Sexton is down');
  await world.operator.approveAll();
  await world.timeline.advance(60_000);
  const { finalizers = [] } = world.server.get('ServiceAccount', 'teams', 'a').metadata;
  expect([world.server.all('ConfigMap'), finalizers, world.violations]).toEqual([[], [], []]);
  expect((await queriesOn(storeOn(world.database), world.timeline).replay({})).mismatches).toEqual([]);
});
