import { FINALIZER, MARKS } from '@sexton/model';
import { generateSpec } from '../../../packages/model/src/rules/rule-schema.ts';

const NAMES = ['a', 'b', 'c', 'd'];
export const FOREIGN_FINALIZER = 'example.com/slow';

export function rulesFor(grace, budget, { edition = '1', mode = 'Enforce' } = {}) {
  const of = (path) => `\${trigger.metadata.${path}}`;
  const template = (name, data) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { namespace: 'made', name },
    data: { trigger: of('uid'), ...data },
  });
  const spec = generateSpec.parse({
    mode,
    match: { kinds: ['ServiceAccount'], selector: { matchLabels: { tier: 'team' } } },
    generate: [
      template(of('name'), { colour: of('labels.colour'), [`edition${edition}`]: 'yes' }),
      template(`${of('name')}-${of('labels.size')}`),
    ],
    onRuleDelete: 'Delete',
    grace,
    budget,
  });
  return [{ name: 'teams', file: 'rules.yaml', spec }];
}

/** The names that a trigger calls for, worked out apart from Sexton. Null while its templates cannot be rendered. */
export function namesWantedBy({ metadata: { name, labels, deletionTimestamp } }) {
  if (deletionTimestamp || labels.tier !== 'team') return [];
  return labels.size ? [name, `${name}-${labels.size}`] : null;
}

/** One thing that a cluster's users and its other controllers might do. */
export function act({ server, random, database }) {
  const remove = (object) =>
    object && server.delete(object.kind, object.metadata.namespace, object.metadata.name);
  const trigger = random.pick(server.all('ServiceAccount'));
  // A finalizer races with whatever happens to a trigger just after it is made.
  const newest = server.all('ServiceAccount').at(-1);
  const made = random.pick(server.all('ConfigMap'));
  const createTrigger = (name = random.pick(NAMES)) =>
    server.create('ServiceAccount', {
      namespace: 'teams',
      name,
      labels: { tier: random.chance(0.85) ? 'team' : 'other', size: 's', colour: 'red' },
    });
  const label = (labels) =>
    trigger && server.update(trigger, { labels: { ...trigger.metadata.labels, ...labels } });
  const toggleFinalizer = (object) => {
    const { finalizers = [], deletionTimestamp } = object?.metadata ?? {};
    if (finalizers.includes(FOREIGN_FINALIZER))
      server.update(object, { finalizers: finalizers.filter((each) => each !== FOREIGN_FINALIZER) });
    else if (object && !deletionTimestamp)
      server.update(object, { finalizers: [FOREIGN_FINALIZER, ...finalizers] });
  };
  const forceOut = (object) => {
    if (!object) return;
    remove(server.update(object, { finalizers: [] }));
  };
  // Before Sexton has seen the original, nothing could tell a copy from it.
  const replaceWithCopy = () => {
    if (
      !made ||
      database.tables.rows('generated', made.metadata.uid).length === 0 ||
      remove(made) !== 'deleted'
    )
      return;
    const { namespace, name, annotations } = made.metadata;
    server.create('ConfigMap', { namespace, name, annotations }, { data: made.data });
  };

  random.pick([
    createTrigger,
    createTrigger,
    createTrigger,
    () => remove(trigger),
    () => remove(newest) && createTrigger(newest.metadata.name),
    () => forceOut(trigger),
    () =>
      trigger &&
      server.update(trigger, {
        finalizers: trigger.metadata.finalizers?.filter((each) => each !== FINALIZER),
      }),
    () => toggleFinalizer(newest),
    () => random.chance(0.3) && toggleFinalizer(made),
    () => label({ tier: random.pick(['team', 'other']) }),
    () => label({ size: random.pick(['s', 'l', 'l', undefined]) }),
    () => label({ colour: random.pick(['red', 'blue']) }),
    () => remove(made),
    () =>
      made &&
      server.update(made, {}, { data: { ...made.data, [random.pick(['colour', 'theirs'])]: 'green' } }),
    () =>
      made &&
      random.chance(0.3) &&
      server.update(made, { annotations: { ...made.metadata.annotations, [MARKS.keep]: 'true' } }),
    () => random.chance(0.4) && replaceWithCopy(),
  ])();
}
