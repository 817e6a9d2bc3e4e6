import { MARKS } from '@sexton/model';
import { UPSETS } from '../upsets.ts';
import { RELEASE, restoreOf, teardownOf } from './commands.ts';

const TEARDOWN_TIMEOUT_MS = 15_000;

/** It takes objects that the rules have to do with too, so that two controllers want the same one. */
function anyTeardown(world) {
  const { server, random, timeline, weather } = world;
  const objects = [...server.all('ConfigMap'), ...server.all('ServiceAccount')];
  const input = [...new Set([1, 2, 3].flatMap(() => random.pick(objects) ?? []))];
  const late = input.find(({ kind }) => kind === 'ConfigMap');
  // A keep mark that comes after the plan was made must count too.
  if (late && random.chance(0.4)) {
    timeline.after(random.between(20, 250), () => {
      const current = server.get(late.kind, late.metadata.namespace, late.metadata.name);
      if (current && !weather.apiDown)
        server.update(current, { annotations: { ...current.metadata.annotations, [MARKS.keep]: 'true' } });
    });
  }
  return input.length > 0 ? teardownOf(world, input, TEARDOWN_TIMEOUT_MS) : undefined;
}

/** Names are used again, so the name of what it restores is often taken. */
function anyRestore({ records, random }) {
  const gone = random.pick(records.filter(({ type }) => type === 'gone').slice(-5));
  return gone && restoreOf([gone.subject]);
}

function anyRelease(world) {
  if (world.random.chance(0.3)) UPSETS.pause(world);
  return RELEASE;
}

/** A command is over so soon that few of the storm's faults would find it. These come just after an attempt. */
const FAULTS = [
  (process) => process.kill(),
  (process) => process.terminate(),
  (process) => process.loseSession(),
  (process, { random }) => process.freeze(random.between(1000, 25_000)),
  (_process, world) => UPSETS.storeRestart(world),
  (_process, world) => UPSETS.pause(world),
];

/** The operator runs a command, or the last one again, without waiting for any other to end. */
export function runAnyCommand(world, hasFinalizers: boolean): void {
  const { random, timeline } = world;
  const choices = [anyTeardown, anyRestore, () => world.lastCommand, ...(hasFinalizers ? [anyRelease] : [])];
  const command = random.pick(choices)(world);
  if (!command) return;
  world.lastCommand = command;
  const process = world.run(command);
  if (random.chance(0.5)) return;
  world.onNextAttempt(
    (attempt) => attempt.process === process.name,
    () => timeline.after(random.between(0, 25), () => random.pick(FAULTS)(process, world)),
  );
}
