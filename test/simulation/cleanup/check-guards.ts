import { durationMs } from '@sexton/model';
import { isKept } from './check-deletes.ts';

/** Kubernetes does not honour a reference to an owner in another namespace. */
const owns = (owner, { metadata }) =>
  (!owner.metadata.namespace || owner.metadata.namespace === metadata.namespace) &&
  metadata.ownerReferences?.some(({ uid }) => uid === owner.metadata.uid);

/**
 * How new a dependent can be when a request leaves, and go unnoticed: the age of the view, or of a list with the
 * time that it takes, and then the time within which the request must leave. No precondition can close that gap.
 */
const UNNOTICED_MS = { watched: 5000 + 5000, listed: 30_000 + 10_000 + 5000 };

function isTooNew({ kind, metadata }, sentAtMs) {
  return sentAtMs - metadata.annotations?.sinceMs <= UNNOTICED_MS[kind === 'Secret' ? 'listed' : 'watched'];
}

/** Why no rule and no approval may delete an object, by the cluster's true state. */
export function obstacleTo(server, object, sentAtMs = Number.POSITIVE_INFINITY) {
  if (object.metadata.namespace === 'kube-system') return 'is in kube-system';
  const dependent = [...server.objects.values()].find(
    (each) => owns(object, each) && isKept(each) && !isTooNew(each, sentAtMs),
  );
  return dependent && `owns ${dependent.metadata.uid}, which is kept`;
}

/** Holds Sexton to its guards, by the records of what people said and by the cluster, never by a verdict. */
export function checkGuards(world) {
  const { database, server } = world;
  const [approved, attempted, overBudget] = [new Set(), new Set(), new Set()];
  const [spent, links, lastLife] = [new Map(), new Map(), new Map()];
  let checked = 0;

  const checkAttempt = ({ position, at, subject, data: { rule } }) => {
    const key = `${rule}/${subject}`;
    if (approved.has(key) || attempted.has(key)) return;
    attempted.add(key);
    if (overBudget.has(key))
      world.violate('over-budget', `Record ${position} attempts what was held, and never approved.`);
    const { max, per } = world.rules.find(({ name }) => name === rule).spec.budget;
    const inWindow = [...(spent.get(rule) ?? []), at].filter(
      (each) => Date.parse(at) - Date.parse(each) < durationMs(per),
    );
    spent.set(rule, inWindow);
    if (inWindow.length > max)
      world.violate('over-budget', `Record ${position} is deletion ${inWindow.length} in ${per}.`);
  };

  database.listeners.add(() => {
    for (const record of world.records.slice(checked)) {
      const { type, subject, data } = record;
      if (data.controller && data.controller !== 'cleanup') continue;
      if (type === 'attempt') checkAttempt(record);
      if (type === 'approval') {
        for (const { rule, uid } of data.holds) approved.add(`${rule}/${uid}`);
        for (const rule of data.resets) spent.delete(rule);
      }
      if (type !== 'decision') continue;
      // An object that is wanted for a new cause starts afresh.
      const [key, cause] = [`${data.rule}/${subject}`, JSON.stringify([data.link, data.epoch])];
      if (data.action === 'none' || links.get(key) !== cause) overBudget.delete(key);
      if (data.holds.includes('budget')) overBudget.add(key);
      links.set(key, cause);
    }
    checked = world.records.length;
  });

  world.deletionListeners.add((deleted, sentAtMs) => {
    const { uid, labels = {}, ownerReferences = [] } = deleted.metadata;
    const obstacle = obstacleTo(server, deleted, sentAtMs);
    if (obstacle) world.violate('wrong-deletion', `${uid} ${obstacle}.`);
    if (world.rules.some(({ name }) => approved.has(`${name}/${uid}`))) return;
    const controller = server.get('ServiceAccount', 'apps', 'controller');
    if (
      world.etcdRestores === 0 &&
      ownerReferences.some((each) => each.controller && each.uid === controller?.metadata.uid)
    )
      world.violate('fight', `${uid} has a living controller.`);
    // Its lives count down from 5. A user who changes its link in between starts a new story.
    const story = `${deleted.metadata.name}/${deleted.metadata.annotations?.['sexton.dev/trigger-uid']}`;
    const lives =
      lastLife.get(story)?.stubborn === Number(labels.stubborn) + 1 ? lastLife.get(story).lives + 1 : 1;
    lastLife.set(story, { stubborn: Number(labels.stubborn), lives });
    if (lives > 3 && !story.endsWith('undefined') && world.etcdRestores === 0)
      world.violate('fight', `${uid} is life ${lives} to be deleted in a row.`);
  });
}
