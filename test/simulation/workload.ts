import { MARKS } from '@sexton/core';

const NAMES = ['a', 'b', 'c', 'd', 'e', 'f'];
export const EXPIRY_MS = 20_000;

export function rulesFor(grace: string) {
  const base = { mode: 'Enforce', grace, propagation: 'Background' };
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

/** One thing that a cluster's users might do. Few names are used, so that names are used again. */
export function act({ server, random }) {
  const remove = (object) =>
    object && server.delete(object.kind, object.metadata.namespace, object.metadata.name);
  const anyTrigger = () => random.pick(server.all('ServiceAccount'));
  const downstreams = server.all('ConfigMap');
  // Races happen on the objects that Sexton is about to delete, so those are picked more often.
  const orphans = downstreams.filter(
    ({ metadata }) => !server.get('ServiceAccount', 'owners', metadata.annotations[MARKS.triggerName]),
  );
  const victim = random.pick(orphans.length > 0 && random.chance(0.7) ? orphans : downstreams);
  const annotate = (annotations) =>
    victim && server.update(victim, { annotations: { ...victim.metadata.annotations, ...annotations } });
  const createDownstream = (trigger, name = random.pick(NAMES) + random.between(1, 3)) =>
    trigger &&
    server.create('ConfigMap', {
      namespace: random.chance(0.9) ? 'apps' : 'elsewhere',
      name,
      annotations: linkTo(trigger, random.chance(0.85)),
      labels: random.chance(0.1) ? { scratch: 'true' } : {},
      finalizers: random.chance(0.1) ? ['example.com/slow'] : [],
    });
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
    touch,
    () => touch() && remove(victim),
    () => remove(victim) && createDownstream(anyTrigger(), victim.metadata.name),
    () => annotate({ [MARKS.keep]: String(random.chance(0.6)) }),
    () => anyTrigger() && annotate(linkTo(anyTrigger())),
    () => victim && server.update(victim, { finalizers: [] }),
  ])();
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
