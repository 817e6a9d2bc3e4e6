const NAMES = ['a', 'b', 'c', 'd'];
const UNUSED_FOR_MS = 15_000;
/** How long a change to another object can go unnoticed before a deletion. */
const RACE_MS = 10_000;
const EXPIRES = 'example.com/expires';

const isReferredTo = (server, name) =>
  server
    .all('ServiceAccount')
    .some(({ imagePullSecrets = [] }) => imagePullSecrets.some((each) => each.name === name));
const isSelected = (server, app) =>
  server.all('ServiceAccount').some(({ metadata }) => metadata.labels?.app === app);
const isEphemeral = (server) =>
  server.get('Namespace', undefined, 'lab')?.metadata.labels?.ephemeral === 'true';
const hasExpired = (server, { metadata }) => metadata.annotations?.[EXPIRES] <= server.now();

/** ServiceAccounts refer to Secrets, and are the triggers of ConfigMaps by label. What is in `lab` expires while that is ephemeral. */
export const REFERENCES = {
  upsets: {},
  watchesSecrets: true,

  rulesFor(grace, budget) {
    const base = { mode: 'Enforce', grace, budget, deleteControlled: false, propagation: 'Background' };
    const matchLabels = { app: ['$', '{object.metadata.labels.app}'].join('') };
    const at = `has(object.metadata.annotations) ? timestamp(object.metadata.annotations['${EXPIRES}']) : null`;
    return Object.entries({
      unused: {
        match: { kinds: ['Secret'], namespaces: ['apps'] },
        when: { unused: { for: `${UNUSED_FOR_MS}ms` } },
      },
      selected: {
        match: { kinds: ['ConfigMap'], namespaces: ['apps'] },
        when: { triggerGone: { from: 'Selector', kind: 'ServiceAccount', matchLabels } },
      },
      ephemeral: {
        match: { kinds: ['*'], namespaceSelector: { matchLabels: { ephemeral: 'true' } } },
        when: { expired: { at } },
      },
    }).map(([name, spec]) => ({ name, file: 'rules.yaml', spec: { ...base, ...spec } }));
  },

  act({ server, random }) {
    const [name, other] = [random.pick(NAMES), random.pick(NAMES)];
    const account = server.get('ServiceAccount', 'apps', name);
    const uses = { imagePullSecrets: random.chance(0.6) ? [{ name: other }] : [] };
    const labels = random.chance(0.6) ? { app: other } : {};
    const soon = new Date(Date.parse(server.now()) + random.between(0, 15_000)).toISOString();
    random.pick([
      () => server.create('Secret', { namespace: 'apps', name }),
      () => server.create('ConfigMap', { namespace: 'apps', name, labels: { app: name } }),
      () =>
        account
          ? server.update(account, { labels }, uses)
          : server.create('ServiceAccount', { namespace: 'apps', name, labels }, uses),
      () => server.delete('ServiceAccount', 'apps', name),
      () =>
        server.create(random.pick(['ConfigMap', 'LimitRange']), {
          namespace: 'lab',
          name,
          annotations: { [EXPIRES]: soon },
        }),
      () =>
        random.chance(0.3) &&
        server.update(server.get('Namespace', undefined, 'lab'), {
          labels: { ephemeral: String(random.chance(0.6)) },
        }),
    ])();
  },

  /** Judges each DELETE by what was true in the cluster, apart from what changed just before it. */
  begin(world) {
    const { server, timeline } = world;
    server.create('Namespace', { name: 'apps' });
    server.create('Namespace', { name: 'lab', labels: { ephemeral: 'true' } });
    const states = [];
    server.listeners.add(() =>
      states.push({
        atMs: timeline.nowMs,
        used: NAMES.filter((name) => isReferredTo(server, name)),
        selected: NAMES.filter((name) => isSelected(server, name)),
        isEphemeral: isEphemeral(server),
      }),
    );
    const between = (fromAgoMs, toAgoMs) =>
      states.filter(
        ({ atMs }, index) =>
          atMs <= timeline.nowMs - toAgoMs &&
          (states[index + 1]?.atMs ?? Infinity) > timeline.nowMs - fromAgoMs,
      );

    world.deletionListeners.add((deleted) => {
      const { uid, namespace, name } = deleted.metadata;
      const lately = between(RACE_MS, 0);
      const fault =
        namespace === 'lab'
          ? (!hasExpired(server, deleted) || !lately.some((state) => state.isEphemeral)) && 'was not due'
          : deleted.kind === 'Secret'
            ? between(UNUSED_FOR_MS, RACE_MS).some(({ used }) => used.includes(name)) && 'had been in use'
            : (deleted.kind !== 'ConfigMap' || lately.every(({ selected }) => selected.includes(name))) &&
              'had a trigger';
      if (fault) world.violate('wrong-deletion', `${uid} ${fault}.`);
    });
  },

  owed({ server }) {
    const isOwed = (object) => {
      const { namespace, name } = object.metadata;
      if (namespace === 'lab') return isEphemeral(server);
      if (object.kind === 'Secret') return !isReferredTo(server, name);
      return object.kind === 'ConfigMap' && !isSelected(server, name);
    };
    return [...server.objects.values()]
      .filter(isOwed)
      .map(({ metadata }) => `${metadata.uid} is owed a deletion`);
  },
};
