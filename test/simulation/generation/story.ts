import { sameJson } from '@sexton/model';
import { checkWrites } from './check-writes.ts';
import { act, namesWantedBy, rulesFor } from './workload.ts';

function editRule(world, change) {
  world.edits = { ...world.edits, ...change };
  world.rules = world.edits.isRemoved ? [] : rulesFor(world.grace, world.budget, world.edits);
}

/** Only one at a time: a rule that is removed during a dry run would orphan what it made. */
function suspendRule(world, change, undo) {
  if (world.hasSuspendedRule) return;
  [world.hasSuspendedRule, world.isRuleSuspended] = [true, true];
  editRule(world, change);
  world.timeline.after(world.random.between(1000, 10_000), () => {
    editRule(world, undo);
    world.isRuleSuspended = false;
  });
}

/** A GenerateRule keeps two objects for each trigger, while users and other controllers meddle with both. */
export const GENERATION = {
  rulesFor,
  act,
  upsets: {
    edit: (world) => editRule(world, { edition: String(world.random.between(1, 3)) }),
    rehearse: (world) => suspendRule(world, { mode: 'DryRun' }, { mode: 'Enforce' }),
    remove: (world) => suspendRule(world, { isRemoved: true }, { isRemoved: false }),
  },

  begin(world) {
    world.server.create('Namespace', { name: 'made' });
    world.truth = checkWrites(world);
  },

  /** Each living trigger must have exactly its own downstreams, no dead one any, and no finalizer may be stuck. */
  owed({ server, edits, truth: { made, everKept, madeFor, triggerWith, hasFinalizer } }) {
    const isOwed = ({ metadata }) => !everKept.has(metadata.uid) && !metadata.deletionTimestamp;
    const strays = server.all('ConfigMap').filter((object) => {
      const { uid, name } = object.metadata;
      const trigger = triggerWith(made.get(uid));
      return (
        made.has(uid) && isOwed(object) && (!trigger || namesWantedBy(trigger)?.includes(name) === false)
      );
    });
    const faults = server.all('ServiceAccount').flatMap((trigger) => {
      const { uid, name, labels } = trigger.metadata;
      const names = namesWantedBy(trigger);
      if (!names) return [];
      const isAwaiting = madeFor(uid).some(({ metadata }) => metadata.deletionTimestamp);
      if (names.length === 0)
        return hasFinalizer(trigger) && !isAwaiting ? `the finalizer is stuck on ${uid}` : [];
      const own = madeFor(uid).find(({ metadata }) => metadata.name === name && !metadata.deletionTimestamp);
      const { theirs: _, ...data } = own?.data ?? {};
      const expected = { trigger: uid, colour: labels.colour, [`edition${edits?.edition ?? 1}`]: 'yes' };
      return [
        ...(hasFinalizer(trigger) ? [] : [`${uid} has no finalizer`]),
        ...names
          .filter((each) => !server.get('ConfigMap', 'made', each))
          .map((each) => `${uid} lacks ${each}`),
        ...(own && !sameJson(data, expected)
          ? [`${own.metadata.uid} has drifted: ${JSON.stringify(data)}`]
          : []),
      ];
    });
    return [...strays.map(({ metadata }) => `${metadata.uid} is owed a deletion`), ...faults];
  },
};
