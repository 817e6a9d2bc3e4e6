import { expect, onTestFinished, test, vi } from 'vitest';
import { startAggregatedApi } from '../support/aggregated-api.ts';
import { crdFor, linkTo } from '../support/kube.ts';
import { ALIVE, DELETED, newScene, useServers } from '../support/scene.ts';
import { IS_FULL } from '../support/size.ts';

const servers = useServers();
const READ = ['get', 'list', 'watch'];
const LIVE = { state: 'live' };

test('two forbidden kinds go blind alone, status prints the grant, and the grant heals them with no restart', async () => {
  const scene = await newScene(servers);
  const { kube, namespace, owners } = scene;
  const { token } = await kube.account(owners, 'sexton', [
    {
      apiGroups: ['', 'apiextensions.k8s.io'],
      resources: ['namespaces', 'serviceaccounts', 'customresourcedefinitions'],
      verbs: READ,
    },
    { apiGroups: [''], resources: ['configmaps'], verbs: [...READ, 'delete'] },
    { apiGroups: ['rbac.authorization.k8s.io'], resources: ['roles'], verbs: ['list'] },
  ]);
  const sexton = await scene.launch({ token, watch: 'sa,secrets,roles' });
  await scene.untilKind('Secret', { state: 'blind', reason: 'forbidden', missingVerbs: ['list', 'watch'] });
  await scene.untilKind('Role', { state: 'blind', reason: 'forbidden', missingVerbs: ['watch'] });

  const [seen, unseen] = [
    await scene.trigger(),
    await kube.create('Secret', { namespace: owners, name: 'unseen' }),
  ];
  const [carriesOn, blocked] = [
    await scene.downstream('carries-on', seen),
    await scene.downstream('blocked', unseen),
  ];
  for (const trigger of [seen, unseen]) await kube.remove(trigger);
  await scene.until(carriesOn, DELETED);
  await scene.until(blocked, { state: 'held', reason: 'kind-blind' });

  const text = await scene.cli('status');
  expect(text).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Sexton may not list or watch Secret.'),
  });
  expect(text.stdout).toContain('kind: ClusterRoleBinding');
  expect((await scene.cli('deletions', '-n', namespace)).stdout).toContain(
    'Sexton cannot see Role.rbac.authorization.k8s.io, Secret.',
  );
  expect(await scene.metrics()).toContain('sexton_kind_state{group="",kind="Secret",state="blind"} 1');
  for (const probe of ['healthz', 'readyz']) expect((await fetch(`${sexton.url}/${probe}`)).status).toBe(200);
  await expect.poll(() => scene.proxy.seen(/secrets\?limit/).length).toBeGreaterThan(3);
  expect(sexton.logs().filter(({ level, kind }) => level === 'warn' && kind === 'Secret')).toHaveLength(1);

  for (const manifest of (await scene.ask('status')).rbac) await kube.apply(manifest);
  await scene.untilHealthy();
  await scene.until(blocked, DELETED);
});

test('a right that is revoked under an open watch is noticed', async () => {
  const scene = await newScene(servers);
  const everything = { apiGroups: ['*'], resources: ['*'], verbs: READ };
  const { token, role } = await scene.kube.account(scene.owners, 'sexton', [everything]);
  await scene.start({ token, 'watch-timeout': '2s' });
  await scene.kube.patch(role, {
    rules: [{ ...everything, resources: ['namespaces', 'configmaps', 'customresourcedefinitions'] }],
  });
  await scene.untilKind('ServiceAccount', { state: 'blind', reason: 'forbidden' });
  await scene.untilKind('ConfigMap', LIVE);
});

test.runIf(IS_FULL)(
  'an install with rights in one namespace works there, and says where its view ends',
  async () => {
    const scene = await newScene(servers);
    const { kube, namespace, owners } = scene;
    const rights = [
      { apiGroups: [''], resources: ['configmaps', 'serviceaccounts'], verbs: [...READ, 'delete'] },
    ];
    const { token } = await kube.account(namespace, 'sexton', rights, namespace);
    const first = await scene.start({ token, namespaces: namespace });
    const [inside, outside] = [
      await kube.create('ServiceAccount', { namespace, name: 'inside' }),
      await scene.trigger(),
    ];
    const [near, far] = [await scene.downstream('near', inside), await scene.downstream('far', outside)];
    for (const trigger of [inside, outside]) await kube.remove(trigger);

    await scene.until(near, {
      ...DELETED,
      unseen: [{ code: 'namespaces', message: expect.stringContaining(namespace) }],
    });
    await scene.until(far, {
      state: 'held',
      detail: expect.stringContaining(`Add ${owners} to --namespaces`),
    });
    expect(await scene.cli('why', 'sa/owner', '-n', owners)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Only these namespaces'),
    });

    await first.stop();
    await scene.launch({ token, namespaces: `${namespace},${owners}` });
    await scene.untilKind('ServiceAccount', { state: 'blind', namespaces: [owners] });
    await scene.untilKind('ConfigMap', { state: 'blind', namespaces: [owners] });
    for (const manifest of (await scene.ask('status')).rbac) await kube.apply(manifest);
    await scene.until(far, DELETED);
  },
);

test.runIf(IS_FULL)('a broken aggregated API is reported, and costs no other kind its view', async () => {
  const scene = await newScene(servers);
  await scene.start({ watch: null });
  const spec = {
    group: 'broken.example.com',
    version: 'v1',
    service: { namespace: scene.namespace, name: 'absent' },
    insecureSkipTLSVerify: true,
    groupPriorityMinimum: 100,
    versionPriority: 1,
  };
  const service = await scene.kube.create('APIService', { name: 'v1.broken.example.com' }, { spec });
  await expect.poll(scene.problems).toEqual(['discovery-failed']);

  const trigger = await scene.trigger();
  const downstream = await scene.downstream('routes', trigger);
  await scene.kube.remove(trigger);
  await scene.until(downstream, DELETED);
  await scene.kube.remove(service);
  await scene.untilHealthy();
});

test.runIf(IS_FULL)(
  'lists with no version and objects with no uid are followed, and hold only what they must',
  async () => {
    const scene = await newScene(servers);
    const { kube, namespace, owners, until, untilKind, rule } = scene;
    const kinds = {
      Tenant: { namespaced: true },
      Profile: { namespaced: true, hasListVersion: true },
      Badge: { namespaced: true },
    };
    const api = await startAggregatedApi(scene, 'odd.example.com', kinds);
    const doomed = (name) =>
      kube.create('Namespace', { name: `${namespace}-${name}`, labels: { doomed: namespace } });
    const [plain, precious] = [await doomed('plain'), await doomed('precious')];
    api.add('Profile', { namespace: plain.metadata.name, name: 'ordinary' });
    // Badges are not watched, so only a live list shows these.
    api.add('Badge', { namespace: plain.metadata.name, name: 'ordinary' });
    api.add('Badge', {
      namespace: precious.metadata.name,
      name: 'kept',
      annotations: { 'sexton.dev/keep': 'true' },
    });
    const tenant = api.add('Tenant', {
      namespace: owners,
      name: 'acme',
      uid: 'tenant-1',
      resourceVersion: '7',
    });
    const profile = api.add('Profile', { namespace: owners, name: 'default-allow' });
    const downstream = await scene.downstream('routes', tenant);
    await expect
      .poll(async () => (await servers.plane.request('GET', '/apis/odd.example.com/v1/tenants')).status)
      .toBe(200);

    const when = { expired: { after: '1s' } };
    const rules = [
      rule(),
      rule(
        { match: { kinds: ['ns'], selector: { matchLabels: { doomed: namespace } } }, when },
        'namespaces',
      ),
      rule({ match: { kinds: ['profiles'], namespaces: [owners] } }, 'profiles'),
    ];
    await scene.start({ rules, watch: 'sa,tenants', 'skip-lists': null });
    for (const kind of ['Tenant', 'Profile']) await untilKind(kind, LIVE);
    await until(plain, { state: 'terminating' });
    await until(precious, { state: 'held', reason: 'takes-protected' });

    // Its list leaves it out, as a cache that lags would, but it can still be read.
    await until(downstream, ALIVE);
    api.unlisted.add(tenant);
    await expect.poll(() => scene.proxy.seen(/tenants\/acme/).length).toBeGreaterThan(1);
    expect(await scene.why(tenant)).toMatchObject({ state: 'alive' });
    api.remove(tenant);
    await until(downstream, DELETED);

    const whyProfile = () => scene.ask('why', { object: 'profiles/default-allow', namespace: owners });
    await expect.poll(whyProfile).toMatchObject({ state: 'alive' });
    api.remove(profile);
    await expect.poll(whyProfile).toMatchObject({ state: 'observed' });
    const trigger = await scene.trigger();
    api.add('Profile', { namespace: owners, name: 'default-allow', annotations: linkTo(trigger) });
    await expect.poll(whyProfile).toMatchObject({ ...ALIVE, otherLives: [{}] });
    await kube.remove(trigger);
    await expect.poll(whyProfile).toMatchObject({ state: 'held', reason: 'no-uid' });

    // An event that cannot be read would come again from the same cursor for ever.
    api.remove(api.add('Profile', { namespace: owners }));
    api.add('Profile', { namespace: owners, name: 'after' });
    await expect
      .poll(() => scene.ask('why', { object: 'profiles/after', namespace: owners }))
      .toMatchObject({ state: 'alive' });
    await scene.untilHealthy();
    expect(api.writes).toEqual([]);
    expect(await scene.ask('status')).toMatchObject({ problems: [], cluster: { epoch: 1 } });
  },
);

test.runIf(IS_FULL)(
  'flags may name a kind that is not there, and cover its first object each time that it comes',
  async () => {
    const scene = await newScene(servers);
    const { kube, namespace, until } = scene;
    const group = 'later.example.com';
    const flags = {
      rules: [],
      watch: `cm,widgets.${group}`,
      ignore: `gizmos.${group}`,
      protect: `widgets.${group}/*/precious-*`,
      redact: `widgets.${group}:spec.recipe`,
    };
    const sexton = await scene.start(flags);
    const unknown = async () =>
      (await scene.ask('status')).notices
        .filter(({ code }) => code === 'kind-unknown')
        .map(({ message }) => message.split(' ')[0]);
    expect(await unknown()).toEqual(['--protect', '--redact', '--watch', '--ignore']);
    expect(sexton.output.stderr).toContain('The cluster has no such kind');

    const install = async (name) => {
      const crd = await kube.define(crdFor(group));
      const widget = await vi.waitFor(
        () =>
          kube.apply({
            apiVersion: `${group}/v1`,
            kind: 'Widget',
            metadata: { namespace, name },
            spec: { recipe: 'canary' },
          }),
        30_000,
      );
      return { crd, widget };
    };
    const first = await install('precious-1');
    await until(first.widget, { state: 'alive' });
    expect(await unknown()).toEqual(['--ignore']);
    await kube.remove(first.crd);
    await expect.poll(() => kube.exists(first.crd)).toBe(false);
    await sexton.stop();

    await scene.start(flags);
    const second = await install('precious-2');
    onTestFinished(() => void kube.remove(second.crd).catch(() => {}));
    await until(second.widget, { state: 'alive' });
    for (const { widget } of [first, second]) {
      const history = JSON.stringify(await scene.ask('history', { object: widget.metadata.uid }));
      expect([history.includes('recipe'), history.includes('canary')]).toEqual([true, false]);
    }
    const [{ protection }] = await scene.sql('select protection from cluster');
    expect(JSON.stringify(protection)).toContain(`Widget.${group}`);
  },
);

/** A Widget that is the trigger of a downstream, under a Sexton that was running before its CRD came. */
async function widgetScene(group) {
  const scene = await newScene(servers);
  const sexton = await scene.start({ watch: null });
  const crd = await scene.kube.apply(crdFor(group));
  onTestFinished(() => scene.kube.remove(crd).catch(() => {}));
  const createWidget = (version = 'v1') =>
    vi.waitFor(
      () =>
        scene.kube.apply({
          apiVersion: `${group}/${version}`,
          kind: 'Widget',
          metadata: { namespace: scene.owners, name: 'w' },
        }),
      30_000,
    );
  const widget = await createWidget();
  await scene.until(widget, { state: 'alive' });
  const downstream = await scene.downstream('routes', widget);
  await scene.until(downstream, ALIVE);
  const untilWidgets = (expected) =>
    expect
      .poll(async () => (await scene.ask('status')).kinds.find((kind) => kind.group === group))
      .toMatchObject(expected);
  const serve = (...versions) => scene.kube.patch(crd, { spec: crdFor(group, versions).spec });
  return { ...scene, sexton, crd, widget, downstream, createWidget, untilWidgets, serve };
}

test.runIf(IS_FULL)(
  'a CRD that stops serving is blind and not empty, and its next version is followed',
  async () => {
    const scene = await widgetScene('versions.example.com');
    await scene.serve({ name: 'v1', served: false, storage: true });
    await scene.untilWidgets({ state: 'blind', reason: 'not-served' });
    expect(await scene.why(scene.widget)).toMatchObject({ state: 'alive' });

    await scene.serve(
      { name: 'v1', served: false, storage: true },
      { name: 'v2', served: true, storage: false },
    );
    await scene.untilWidgets(LIVE);
    expect(scene.deletes()).toEqual([]);
    await scene.kube.remove({ ...scene.widget, apiVersion: 'versions.example.com/v2' });
    await scene.until(scene.downstream, DELETED);
  },
);

test.runIf(IS_FULL)(
  'a CRD that is deleted out of sight takes its objects with it, and is followed when it comes again',
  async () => {
    const group = 'again.example.com';
    const scene = await widgetScene(group);
    await scene.sexton.stop();
    await scene.kube.remove(scene.crd);
    await expect.poll(() => scene.kube.exists(scene.crd)).toBe(false);

    await scene.start({ watch: null });
    await scene.untilWidgets({ state: 'removed' });
    await scene.until(scene.widget, {
      state: 'observed',
      reason: 'inferred',
      detail: 'Its CRD was removed.',
    });
    await scene.until(scene.downstream, DELETED);

    await scene.kube.apply(crdFor(group));
    await scene.until(await scene.createWidget(), {
      state: 'alive',
      otherLives: [{ uid: scene.widget.metadata.uid }],
    });
    await scene.untilWidgets(LIVE);
  },
);

test.runIf(IS_FULL)('a group whose discovery fails keeps its kinds and its objects', async () => {
  const scene = await widgetScene('flaky.example.com');
  await scene.sexton.stop();
  scene.proxy.on(/^GET \/apis$/, ({ forward }) => forward({ headers: { accept: 'application/json' } }));
  const fault = scene.proxy.on(/^GET \/apis\/flaky\.example\.com/, ({ respond }) =>
    respond(503, 'unavailable'),
  );
  await scene.launch({ watch: null });

  await expect.poll(scene.problems).toEqual(['kind-blind', 'discovery-failed']);
  expect(await scene.sql("select type from records where type in ('gone', 'kind-removed')")).toEqual([]);
  fault.lift();
  await scene.untilHealthy();
  expect(scene.deletes()).toEqual([]);
});

test('a trigger that may be watched but not read is a problem, with its grant', async () => {
  const scene = await newScene(servers);
  const { token } = await scene.kube.account(scene.owners, 'sexton', [
    { apiGroups: ['*'], resources: ['*'], verbs: ['list', 'watch', 'delete'] },
  ]);
  await scene.start({ token });
  const trigger = await scene.trigger();
  const downstream = await scene.downstream('routes', trigger);
  await scene.kube.remove(trigger);
  await expect.poll(scene.problems).toEqual(['triggers-unreadable']);

  for (const manifest of (await scene.ask('status')).rbac) await scene.kube.apply(manifest);
  await scene.until(downstream, DELETED);
});

test('discovery that fails as a whole is reported, and heals', async () => {
  const scene = await newScene(servers);
  await scene.start();
  const fault = scene.proxy.on(/^GET \/apis$/, ({ respond }) => respond(503, 'unavailable'));
  const crd = await scene.kube.apply(crdFor('unseen.example.com'));
  await expect.poll(scene.problems).toEqual(['discovery-failed']);
  fault.lift();
  await scene.kube.remove(crd);
  await scene.untilHealthy();
});
