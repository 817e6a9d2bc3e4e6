import { checkEnd, checkLoudness, unfinishedBusiness } from './check-end.ts';
import { CLEANUP } from './cleanup/story.ts';
import { runSilentWave } from './cleanup/workload.ts';
import { runAnyCommand } from './commands/workload.ts';
import { GENERATION } from './generation/story.ts';
import { REFERENCES } from './references/story.ts';
import { UPSETS } from './upsets.ts';
import { World } from './world.ts';

const STORM_MS = 60_000;
/** Longer than the longest wait between two retries. */
const RECOVERY_MS = 420_000;

const ALL = ['watcher', 'planner', 'worker'];
const TOPOLOGIES = [
  [ALL],
  [ALL, ALL],
  [['watcher', 'planner'], ['watcher', 'planner'], ['worker'], ['worker']],
  [['watcher'], ['planner'], ['worker']],
];

export const isOfGeneration = (seed: number): boolean => seed % 5 >= 3;

/** From here on, the seeds are of rules that go by references and labels. */
const FIRST_OF_REFERENCES = 100_000;

const storyOf = (seed: number) =>
  seed >= FIRST_OF_REFERENCES ? REFERENCES : isOfGeneration(seed) ? GENERATION : CLEANUP;

const hasCommands = (seed: number): boolean => seed % 13 >= 9 && seed < FIRST_OF_REFERENCES;

const isPruned = (seed: number): boolean => seed % 7 === 6;

/** A minute of churn under faults, then calm until all is done. Everything follows from the seed. */
export async function simulate(seed: number): Promise<World> {
  const world = new World(seed, {
    story: storyOf(seed),
    grace: ['0s', '0s', '2s', '8s'][seed % 4],
    budget: seed % 3 === 0 ? { max: 4, per: '15s' } : undefined,
  });
  if (seed % 11 === 5) world.skewMs = 3_600_000;
  const { story, random, timeline, weather } = world;
  const upsets = Object.values({ ...UPSETS, ...story.upsets }).filter(() => random.chance(0.5));
  for (const roles of random.pick(TOPOLOGIES)) world.start(roles);

  // Time while the API server is away does not count: users could do nothing in it.
  for (let stormedMs = 0; stormedMs < STORM_MS && world.violations.length === 0; ) {
    const pauseMs = random.chance(0.5) ? random.between(1, 80) : random.between(200, 2500);
    await timeline.advance(pauseMs);
    if (weather.apiDown) continue;
    stormedMs += pauseMs;
    story.act(world);
    if (hasCommands(seed) && random.chance(0.2)) runAnyCommand(world, isOfGeneration(seed));
    if (isPruned(seed) && random.chance(0.05)) await world.operator.prune(random.pick([0, 500, 10_000]));
    if (random.chance(0.06)) await strike(world, random.pick(upsets));
  }

  [weather.isCalm, world.skewMs] = [true, 0];
  await recover(world);
  if (story === CLEANUP && world.grace === '8s' && unfinishedBusiness(world).length === 0)
    await runSilentWave(world).then(() => recover(world));
  if (isPruned(seed)) await world.operator.prune(5000, 2 * 86_400_000).then(() => recover(world));
  if (world.violations.length === 0) await checkEnd(world);
  if (world.violations.length === 0) await checkLoudness(world);
  return world;
}

/** A fault does most harm in the middle of a wave, when the cluster changes behind Sexton's back. */
async function strike(world, upset): Promise<void> {
  const { story, random, timeline } = world;
  const duringFault = random.chance(0.5) ? story.startWave?.(world) : undefined;
  if (duringFault) await timeline.advance(random.between(1, 300));
  upset?.(world);
  if (duringFault) timeline.after(random.between(0, 500), duringFault);
}

async function recover(world): Promise<void> {
  for (let waitedMs = 0; waitedMs < RECOVERY_MS && world.violations.length === 0; waitedMs += 2000) {
    await world.operator.approveAll();
    await world.timeline.advance(2000);
    if (!world.isRewinding && !world.isRuleSuspended && unfinishedBusiness(world).length === 0) break;
  }
}
