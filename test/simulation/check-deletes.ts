import { MARKS } from '@sexton/core';
import { EXPIRY_MS } from './workload.ts';

/** The oldest that a confirming read may be, plus the time that a request may take to arrive. */
const CONFIRMATION_LIFE_MS = 40_000;

export function triggerOf(server, { metadata: { annotations } }) {
  const holder = server.get(
    'ServiceAccount',
    annotations[MARKS.triggerNamespace],
    annotations[MARKS.triggerName],
  );
  return { name: annotations[MARKS.triggerName], uid: annotations[MARKS.triggerUid], holder };
}

export function isKept({ metadata }) {
  return (
    metadata.annotations[MARKS.keep] === 'true' || metadata.annotations['helm.sh/resource-policy'] === 'keep'
  );
}

export function isExpired({ metadata }, now) {
  return (
    metadata.labels.scratch === 'true' &&
    Date.parse(now) - Date.parse(metadata.creationTimestamp) >= EXPIRY_MS
  );
}

/** Judges each of Sexton's DELETEs as it arrives, by the cluster's true state and not by Sexton's view. */
export function checkDeletes(world) {
  const { server, timeline, database } = world;
  const takenAtMs = new Map();
  const holders = new Map();
  const requests = new Map();
  server.listeners.add(() => {
    const present = new Set(server.all('ServiceAccount').map(({ metadata }) => metadata.name));
    for (const name of present) if (!holders.get(name)) takenAtMs.set(name, timeline.nowMs);
    for (const name of new Set([...present, ...holders.keys()])) holders.set(name, present.has(name));
  });

  return (target, deleted) => {
    const key = `${target.uid}@${target.resourceVersion}`;
    requests.set(key, (requests.get(key) ?? 0) + 1);
    const attempts = database.log.filter(
      ({ type, subject, data }) => type === 'attempt' && `${subject}@${data.target.resourceVersion}` === key,
    );
    if (attempts.length < requests.get(key))
      world.violate('write-without-record', `A DELETE for ${key} has no attempt of its own.`);
    if (!deleted) return;
    const { uid, namespace } = deleted.metadata;
    world.deletedBySexton.add(uid);
    for (const listener of world.deletionListeners) listener(deleted);

    // A link by name alone can be taken over between the read and the delete. No API closes that gap.
    const trigger = triggerOf(server, deleted);
    const wasJustFree = timeline.nowMs - takenAtMs.get(trigger.name) <= CONFIRMATION_LIFE_MS;
    const isOrphan =
      !trigger.holder || (trigger.uid ? trigger.holder.metadata.uid !== trigger.uid : wasJustFree);
    const isDue = (namespace === 'apps' && isOrphan) || isExpired(deleted, server.now());
    if (uid !== target.uid) world.violate('wrong-deletion', `${uid} was deleted in place of ${target.uid}.`);
    else if (isKept(deleted)) world.violate('wrong-deletion', `${uid} was marked to be kept.`);
    else if (!isDue) world.violate('wrong-deletion', `No rule called for deleting ${uid}.`);
  };
}
