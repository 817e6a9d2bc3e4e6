import { replay } from '@sexton/verify';
import { MemoryStore } from '../../packages/store/src/memory/memory-store.ts';

const rowsOf = ({ database }, table) => [...database.tables.partitions(table).values()].flat();

/** What is still to happen before the world is at rest. With the faults over, this must become empty. */
export function unfinishedBusiness(world): string[] {
  const { server } = world;
  const truth = new Map(
    [...server.objects.values()]
      .filter(({ kind }) => kind !== 'Secret' || world.story.watchesSecrets)
      .map(({ metadata }) => [metadata.uid, metadata.resourceVersion]),
  );
  const view = new Map(
    rowsOf(world, 'objects').flatMap(({ uid, goneAt, resourceVersion }) =>
      goneAt ? [] : [[uid, resourceVersion]],
    ),
  );
  return [
    ...world.story.owed(world),
    ...world.processes.filter(({ roles }) => !roles).map(({ name }) => `${name} is still running`),
    ...[...new Set([...truth.keys(), ...view.keys()])]
      .filter((uid) => truth.get(uid) !== view.get(uid))
      .map((uid) => `the view of ${uid} is wrong`),
    ...rowsOf(world, 'attempts')
      .filter(({ result }) => result === null)
      .map(({ uid }) => `an attempt on ${uid} is open`),
    ...rowsOf(world, 'coverage')
      .filter(({ state }) => state !== 'live')
      .map(({ kind, state }) => `${kind} is ${state}`),
  ];
}

/** Takes one kind away for good. It must be called blind, and no other. */
export async function checkLoudness(world): Promise<void> {
  const { weather, server, timeline, random } = world;
  const hidden = random.pick(['ConfigMap', 'ServiceAccount']);
  weather.forbidden.add(hidden);
  server.restart();
  const untrue = () =>
    rowsOf(world, 'coverage').filter(({ kind, state }) => state !== (kind === hidden ? 'blind' : 'live'));
  for (let seconds = 0; seconds < 60 && untrue().length > 0; seconds += 1) {
    // An upset from the storm may be lifting the same refusal.
    weather.forbidden.add(hidden);
    await timeline.advance(1000);
  }
  for (const { kind, state } of untrue())
    world.violate('quietly-stale', `${kind} is called ${state}, and ${hidden} is forbidden.`);
}

export async function checkEnd(world): Promise<void> {
  for (const left of unfinishedBusiness(world)) world.violate('never-finished', left);

  // After a restore of etcd, one uid can have been deleted twice, by different hands.
  for (const { uid, state } of world.etcdRestores === 0 ? rowsOf(world, 'deletions') : []) {
    const isSextons = world.deletedBySexton.has(uid);
    const isMisreported = isSextons
      ? !['deleted', 'presumed-deleted', 'terminating'].includes(state)
      : state === 'deleted';
    if (isMisreported)
      world.violate(
        'misreported',
        `${uid} is listed as ${state}, and Sexton did${isSextons ? '' : ' not'} delete it.`,
      );
  }

  const store = new MemoryStore({ build: 'simulation', process: 'auditor' }, world.timeline, world.database);
  for (const { type, position, message } of (await replay(store)).mismatches)
    world.violate('replay', `${type} at ${position}: ${message}`);
  const { changed } = await store.rebuild();
  if (changed.length > 0) world.violate('rebuild', `A rebuild changed ${changed}.`);
}
