import { FINALIZER, MARKS, sameJson } from '@sexton/model';
import { namesWantedBy } from './workload.ts';

const hasFinalizer = (object) => object?.metadata.finalizers?.includes(FINALIZER) ?? false;
const foreignOn = ({ metadata }) => (metadata.finalizers ?? []).filter((each) => each !== FINALIZER);

/** Judges each of Sexton's writes as it lands, by the cluster's true history and not by Sexton's view. */
export function checkWrites(world) {
  const { server } = world;
  /** The trigger of each object that Sexton made. */
  const made = new Map();
  const [finalized, released, everKept] = [new Set(), new Set(), new Set()];
  const triggerWith = (uid) => server.all('ServiceAccount').find(({ metadata }) => metadata.uid === uid);
  const madeFor = (uid) => server.all('ConfigMap').filter(({ metadata }) => made.get(metadata.uid) === uid);

  // Sexton acts on what it has seen, so a deletion is right if the trigger has at any time not wanted the name.
  const desiredNames = new Map();
  server.listeners.add(() => {
    const { object } = server.history.at(-1) ?? {};
    const uid = object?.metadata.uid;
    if (object?.kind === 'ServiceAccount')
      desiredNames.set(uid, [...(desiredNames.get(uid) ?? []), namesWantedBy(object)]);
    if (object?.metadata.annotations?.[MARKS.keep]) everKept.add(uid);
  });

  const checkCreate = ({ metadata: { uid }, data: { trigger } }) => {
    made.set(uid, trigger);
    // Removing a rule takes its finalizers off, and a create can still be on its way then.
    if (
      !finalized.has(trigger) ||
      (released.has(trigger) && world.etcdRestores === 0 && !world.hasSuspendedRule)
    )
      world.violate('unfinalized', `${uid} was created for ${trigger}, which has no finalizer.`);
  };

  const checkFinalizers = (before, after) => {
    const { uid } = after.metadata;
    if (!sameJson(foreignOn(before), foreignOn(after)))
      world.violate('wrong-write', `Another's finalizer on ${uid} was changed.`);
    if (hasFinalizer(after)) finalized.add(uid);
    released[hasFinalizer(after) ? 'delete' : 'add'](uid);
    const left = madeFor(uid).find(({ metadata }) => !everKept.has(metadata.uid));
    if (left && !hasFinalizer(after) && world.etcdRestores === 0 && !world.hasSuspendedRule)
      world.violate('released-early', `${uid} was released, and ${left.metadata.uid} exists.`);
  };

  world.writeListeners.add((before, after) => {
    if (!before) checkCreate(after);
    else if (after.kind === 'ServiceAccount') checkFinalizers(before, after);
    else if (!made.has(after.metadata.uid))
      world.violate('wrong-write', `${after.metadata.uid} is not Sexton's.`);
    else if (before.data.theirs !== after.data.theirs)
      world.violate('wrong-write', `Another's field in ${after.metadata.uid} was changed.`);
  });

  world.deletionListeners.add(({ metadata: { uid, name, annotations = {} } }) => {
    const trigger = made.get(uid);
    const wasUnwanted =
      !triggerWith(trigger) || desiredNames.get(trigger).some((names) => names?.includes(name) === false);
    if (!trigger) world.violate('wrong-deletion', `${uid} is not Sexton's.`);
    else if (annotations[MARKS.keep]) world.violate('wrong-deletion', `${uid} was marked to be kept.`);
    else if (!wasUnwanted && !world.hasSuspendedRule && world.etcdRestores === 0)
      world.violate('wrong-deletion', `${trigger} has always wanted ${uid}.`);
  });

  return { made, everKept, madeFor, triggerWith, hasFinalizer };
}
