import { MARKS } from '@sexton/model';

const NAMES = ['a', 'b', 'c', 'd', 'e', 'f'];
export const EXPIRY_MS = 20_000;

export function rulesFor(grace: string, budget) {
  const base = { mode: 'Enforce', grace, budget, deleteControlled: false, propagation: 'Background' };
  const orphans = {
    match: { kinds: ['ConfigMap'], namespaces: ['apps'] },
    when: { triggerGone: { from: 'Annotation' } },
  };
  const scratch = {
    match: { kinds: ['ConfigMap'], selector: { matchLabels: { scratch: 'true' } } },
    when: { expired: { after: `${EXPIRY_MS}ms` } },
  };
  const rehearsal = { mode: 'DryRun', match: { kinds: ['ConfigMap'] }, when: { expired: { after: '15s' } } };
  return Object.entries({ orphans, scratch, rehearsal }).map(([name, spec]) => ({
    name,
    file: 'rules.yaml',
    spec: { ...base, ...spec },
  }));
}

export function linkTo({ metadata }, withUid = true) {
  return {
    [MARKS.triggerKind]: 'ServiceAccount',
    [MARKS.triggerNamespace]: metadata.namespace,
    [MARKS.triggerName]: metadata.name,
    ...(withUid && { [MARKS.triggerUid]: metadata.uid }),
  };
}

function referenceTo({ apiVersion, kind, metadata: { name, uid } }) {
  return { apiVersion, kind, name, uid };
}

/** Stands for a GitOps tool: it puts some objects back as they were, five times, when Sexton deletes them. */
export function restoreStubbornObjects({ server, timeline, weather, deletionListeners }) {
  deletionListeners.add(({ metadata: { namespace, name, annotations, labels = {} } }) => {
    if (!(labels.stubborn > 0)) return;
    const again = { namespace, name, annotations, labels: { stubborn: String(labels.stubborn - 1) } };
    timeline.after(200, () => weather.apiDown || server.create('ConfigMap', again));
  });
}

/** One thing that a cluster's users might do. Few names are used, so that names are used again. */
export function act({ server, random }) {
  const remove = (object) =>
    object && server.delete(object.kind, object.metadata.namespace, object.metadata.name);
  const anyTrigger = () =>
    random.pick(server.all('ServiceAccount').filter(({ metadata }) => metadata.namespace === 'owners'));
  const downstreams = server.all('ConfigMap').filter(({ metadata }) => !metadata.name.startsWith('of-'));
  // Races happen on the objects that Sexton is about to delete, so those are picked more often.
  const orphans = downstreams.filter(
    ({ metadata }) => !server.get('ServiceAccount', 'owners', metadata.annotations?.[MARKS.triggerName]),
  );
  const victim = random.pick(orphans.length > 0 && random.chance(0.7) ? orphans : downstreams);
  const annotate = (annotations) =>
    victim && server.update(victim, { annotations: { ...victim.metadata.annotations, ...annotations } });
  const createDownstream = (trigger, name = random.pick(NAMES) + random.between(1, 3)) =>
    trigger &&
    server.create('ConfigMap', {
      namespace: random.chance(0.9) ? 'apps' : random.pick(['elsewhere', 'kube-system']),
      name,
      annotations: linkTo(trigger, random.chance(0.85)),
      labels: random.chance(0.12) ? { scratch: 'true' } : random.chance(0.05) ? { stubborn: '5' } : {},
      ownerReferences: random.chance(0.06) ? [{ ...referenceTo(anyController()), controller: true }] : [],
      finalizers: random.chance(0.1) ? ['example.com/slow'] : [],
    });
  const anyController = () =>
    server.create('ServiceAccount', { namespace: 'apps', name: 'controller' }) ??
    server.get('ServiceAccount', 'apps', 'controller');
  // The dependent is older than the owner's link, so that Sexton has no excuse for missing it.
  const createOwner = () => {
    const [trigger, name] = [anyTrigger(), `owner${random.between(1, 3)}`];
    const owner =
      trigger && server.create('ConfigMap', { namespace: 'apps', name, annotations: {}, labels: {} });
    if (!owner) return;
    const annotations = random.chance(0.6) ? { 'helm.sh/resource-policy': 'keep' } : {};
    const dependent = { namespace: 'apps', name: `of-${owner.metadata.uid}`, annotations, labels: {} };
    server.create(random.pick(['Secret', 'ConfigMap']), {
      ...dependent,
      ownerReferences: [referenceTo(owner)],
    });
    server.update(owner, { annotations: linkTo(trigger) });
  };
  const createFamily = () => {
    const trigger = server.create('ServiceAccount', { namespace: 'owners', name: random.pick(NAMES) });
    for (let count = random.between(1, 3); count > 0; count -= 1) createDownstream(trigger);
  };
  const touch = () => annotate({ touched: String(server.revision) });

  random.pick([
    createFamily,
    createFamily,
    createFamily,
    () => createDownstream(anyTrigger()),
    () => remove(anyTrigger()),
    () => remove(anyTrigger()),
    createOwner,
    () => random.chance(0.3) && remove(anyController()),
    touch,
    () => touch() && remove(victim),
    () => remove(victim) && createDownstream(anyTrigger(), victim.metadata.name),
    () => annotate({ [MARKS.keep]: String(random.chance(0.6)) }),
    () => anyTrigger() && annotate(linkTo(anyTrigger())),
    () => victim && server.update(victim, { finalizers: [] }),
  ])();
}

/** Deletes a trigger of several downstreams. The function that it returns gives those that are left a reason to stay. */
export function startWave(
  world,
  kind = world.random.pick(['LimitRange', 'LimitRange', 'ConfigMap', 'Secret']),
) {
  const { server, weather } = world;
  const name = `wave${server.revision}-`;
  family(world, name, 4)();
  return () => {
    if (weather.apiDown) return;
    const left = server.all('ConfigMap').filter(({ metadata }) => metadata.name.startsWith(name));
    for (const owner of left) keepByDependent(world, owner, kind);
  };
}

/**
 * The watch of one kind goes silent, an object gains a kept dependent of that kind, and then its trigger goes.
 * With a long grace period the watch is a long one, so the deletion falls due before anyone calls the kind blind.
 */
export async function runSilentWave(world) {
  const { server, timeline, weather } = world;
  const removeTrigger = family(world, 'silent');
  await timeline.advance(6000);
  weather.silentKinds.add('LimitRange');
  keepByDependent(world, server.get('ConfigMap', 'apps', 'silent0'), 'LimitRange');
  await timeline.advance(2500);
  removeTrigger();
  await timeline.advance(10_000);
  weather.silentKinds.clear();
}

function keepByDependent({ server, timeline }, owner, kind) {
  server.create(kind, {
    namespace: 'apps',
    name: `of-${owner.metadata.uid}`,
    annotations: { [MARKS.keep]: 'true', sinceMs: String(timeline.nowMs) },
    labels: {},
    ownerReferences: [referenceTo(owner)],
  });
}

/** Creates a trigger with some downstreams, and returns a function that deletes the trigger. */
export function family({ server }, name, size = 1) {
  const trigger = server.create('ServiceAccount', { namespace: 'owners', name });
  for (let index = 0; index < size; index += 1) {
    server.create('ConfigMap', {
      namespace: 'apps',
      name: `${name}${index}`,
      annotations: linkTo(trigger),
      labels: {},
    });
  }
  return () => server.delete('ServiceAccount', 'owners', name);
}
