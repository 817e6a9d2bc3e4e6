import { FINALIZER } from '@sexton/model';
import { CLEANUP } from './cleanup/story.ts';
import { family } from './cleanup/workload.ts';
import { RELEASE, restoreOf, teardownOf } from './commands/commands.ts';
import { GENERATION } from './generation/story.ts';
import { FOREIGN_FINALIZER } from './generation/workload.ts';
import { World } from './world.ts';

export const NO_STORY = { rulesFor: () => [], begin() {} };

const configMaps = ({ server }, names) =>
  names.map((name) => server.create('ConfigMap', { namespace: 'ops', name }));

/** Triggers whose downstreams are in place. Returns a function that finds one of each. */
async function generated({ server, timeline }, names) {
  const labels = { tier: 'team', size: 's', colour: 'red' };
  for (const name of names) server.create('ServiceAccount', { namespace: 'teams', name, labels });
  await timeline.advance(10_000);
  return () => names.flatMap((name) => server.get('ConfigMap', 'made', name) ?? []);
}

/**
 * A row for each effect of each controller. `arrange` sets up one write for each name. It returns `isDone`, and
 * either `provoke`, which is what a user does to make a rule act, or the `command` that the operator runs.
 */
export const ROWS = [
  {
    controller: 'cleanup',
    effect: 'delete',
    story: CLEANUP,
    arrange: (world, names) => ({
      provoke: family(world, 'a', names.length),
      isDone: () => world.server.all('ConfigMap').length === 0,
    }),
  },
  {
    controller: 'generate',
    effect: 'create',
    story: GENERATION,
    async arrange(world, names) {
      const downstreams = await generated(world, names);
      return {
        provoke: () => names.map((name) => world.server.delete('ConfigMap', 'made', name)),
        isDone: () => downstreams().length === names.length,
      };
    },
  },
  {
    controller: 'generate',
    effect: 'patch',
    story: GENERATION,
    async arrange(world, names) {
      const downstreams = await generated(world, names);
      return {
        provoke: () =>
          downstreams().map((each) =>
            world.server.update(each, {}, { data: { ...each.data, colour: 'green' } }),
          ),
        isDone: () => downstreams().every(({ data }) => data.colour === 'red'),
      };
    },
  },
  {
    controller: 'teardown',
    effect: 'delete',
    arrange: (world, names) => ({
      command: teardownOf(world, configMaps(world, names)),
      isDone: () => world.server.all('ConfigMap').length === 0,
    }),
  },
  {
    controller: 'restore',
    effect: 'create',
    async arrange(world, names) {
      const { server, timeline } = world;
      const watcher = world.start(['watcher']);
      const uids = configMaps(world, names).map(({ metadata }) => metadata.uid);
      await timeline.advance(2000);
      for (const name of names) server.delete('ConfigMap', 'ops', name);
      await timeline.advance(1000);
      watcher.terminate();
      return { command: restoreOf(uids), isDone: () => server.all('ConfigMap').length === names.length };
    },
  },
  {
    controller: 'release',
    effect: 'patch',
    arrange({ server }, names) {
      for (const name of names)
        server.create('ServiceAccount', {
          namespace: 'ops',
          name,
          finalizers: [FOREIGN_FINALIZER, FINALIZER],
        });
      return {
        command: RELEASE,
        isDone: () =>
          server.all('ServiceAccount').every(({ metadata }) => !metadata.finalizers.includes(FINALIZER)),
      };
    },
  },
];

/** A calm world in which a row's writes are about to be called for. A command has no watcher or planner beside it. */
export async function sceneOf({ story, arrange }, count = 1) {
  const world = new World(1, { story: story ?? NO_STORY, isCalm: true });
  world.server.create('Namespace', { name: 'ops' });
  const [watcher, planner, worker] = story
    ? ['watcher', 'planner', 'worker'].map((role) => world.start([role]))
    : [];
  const names = Array.from({ length: count }, (_, index) => `n${index}`);
  const { provoke, command, isDone } = await arrange(world, names);
  await world.timeline.advance(3000);

  const [recordsBefore, requestsBefore] = [world.records.length, world.requests.length];
  const recordsOf = (type) => world.records.slice(recordsBefore).filter((each) => each.type === type);
  const requests = () => world.requests.slice(requestsBefore);
  /** Starts another process that can send the writes. */
  const startSender = () => (command ? world.run(command) : world.start(['worker']));
  return {
    ...{ world, watcher, planner, worker, isDone, recordsOf, requests, startSender },
    advance: (durationMs) => world.timeline.advance(durationMs),
    landed: () => requests().filter(({ hasLanded }) => hasLanded),
    /** Calls for the writes, and returns the process that is to send them. */
    begin() {
      provoke?.();
      return worker ?? startSender();
    },
  };
}
