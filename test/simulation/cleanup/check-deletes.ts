import { MARKS } from '@sexton/model';
import { EXPIRY_MS } from './workload.ts';

/** The oldest that a confirming read may be, plus the time that a request may take to arrive. */
const CONFIRMATION_LIFE_MS = 40_000;

export function triggerOf(server, { metadata: { annotations = {} } }) {
  const holder = server.get(
    'ServiceAccount',
    annotations[MARKS.triggerNamespace],
    annotations[MARKS.triggerName],
  );
  return { name: annotations[MARKS.triggerName], uid: annotations[MARKS.triggerUid], holder };
}

export function isKept({ metadata }) {
  return (
    metadata.annotations?.[MARKS.keep] === 'true' ||
    metadata.annotations?.['helm.sh/resource-policy'] === 'keep'
  );
}

export function isExpired({ metadata }, now) {
  return (
    metadata.labels?.scratch === 'true' &&
    Date.parse(now) - Date.parse(metadata.creationTimestamp) >= EXPIRY_MS
  );
}

/** Judges each of Sexton's DELETEs as it arrives, by the cluster's true state and not by Sexton's view. */
export function checkDeletes(world) {
  const { server, timeline } = world;
  const takenAtMs = new Map();
  const holders = new Map();
  server.listeners.add(() => {
    const present = new Set(server.all('ServiceAccount').map(({ metadata }) => metadata.name));
    for (const name of present) if (!holders.get(name)) takenAtMs.set(name, timeline.nowMs);
    for (const name of new Set([...present, ...holders.keys()])) holders.set(name, present.has(name));
  });

  world.deletionListeners.add((deleted) => {
    const { uid, namespace } = deleted.metadata;
    // A link by name alone can be taken over between the read and the delete. No API closes that gap.
    const trigger = triggerOf(server, deleted);
    const wasJustFree = timeline.nowMs - takenAtMs.get(trigger.name) <= CONFIRMATION_LIFE_MS;
    const isOrphan =
      !trigger.holder || (trigger.uid ? trigger.holder.metadata.uid !== trigger.uid : wasJustFree);
    const isDue = (namespace === 'apps' && isOrphan) || isExpired(deleted, server.now());
    if (isKept(deleted)) world.violate('wrong-deletion', `${uid} was marked to be kept.`);
    else if (!isDue) world.violate('wrong-deletion', `No rule called for deleting ${uid}.`);
  });
}
