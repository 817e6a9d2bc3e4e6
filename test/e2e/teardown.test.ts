import { freePort } from '@sexton/sandbox';
import { Random } from '@sexton/simulator';
import { beforeAll, expect, test } from 'vitest';
import { statusBody } from '../support/fault-proxy.ts';
import { configMap, manifest, newInstallation, OPERATORS_FINALIZER } from '../support/installation.ts';
import { crdFor, inParallel, ownedBy, pathOf } from '../support/kube.ts';
import { useServers } from '../support/scene.ts';
import { startControllers } from '../support/servers.ts';
import { IS_FULL, SET_UPS, sized } from '../support/size.ts';
import { newTeardownScene } from '../support/teardown-scene.ts';

const servers = useServers();
beforeAll(
  async () => (await startControllers(servers.plane, ['--kube-api-qps=500', '--kube-api-burst=500'])).stop,
);

test('a bundle in any order goes while its operator still runs, and a second run succeeds and does nothing', async () => {
  const { teardown, proxy, expectReplay } = await newTeardownScene(servers);
  await inParallel(
    sized(20),
    async (seed) => {
      const installation = newInstallation(servers.plane);
      const random = new Random(seed);
      const shuffled = installation.manifests
        .map((each) => [random.next(), each])
        .sort(([a], [b]) => a - b)
        .map(([, each]) => each);
      await installation.install();
      installation.startOperator();

      const first = await teardown(shuffled);
      expect([first.code, new Set(Object.values(first.outcomes))], first.stderr).toEqual([
        0,
        new Set(['deleted']),
      ]);
      expect(await installation.remaining()).toEqual([]);
      const second = await teardown(shuffled);
      expect([second.code, new Set(second.items.map(({ outcome }) => outcome))], second.stderr).toEqual([
        0,
        new Set(['already-absent']),
      ]);
      expect(
        proxy
          .seen(new RegExp(`^DELETE .*${installation.namespace}`))
          .map(({ line }) => line.split('/').at(-2)),
      ).toEqual([
        'widgets',
        'widgets',
        'validatingwebhookconfigurations',
        'deployments',
        expect.stringMatching(/clusterroles|serviceaccounts/),
        expect.stringMatching(/clusterroles|serviceaccounts/),
        'customresourcedefinitions',
        'namespaces',
      ]);
    },
    // Without aggregated discovery, a group whose CRD is just going cannot be listed, which holds the others' Namespaces.
    servers.plane.minorVersion >= 27 ? 5 : 1,
  );
  await expectReplay();
});

test.runIf(IS_FULL)(
  'extras need their own consent, a timeout names the finalizer, and the same command then finishes',
  async () => {
    const {
      teardown,
      begin,
      kube,
      proxy,
      cli,
      namespace: elsewhere,
      expectReplay,
    } = await newTeardownScene(servers, 'embedded');
    const { namespace, manifests, widget, install, startOperator, remaining } = newInstallation(
      servers.plane,
    );
    const operator = (await install()).find(({ kind }) => kind === 'Deployment');
    await kube.create('ServiceAccount', { namespace, name: 'default' });
    await kube.create('ConfigMap', { namespace, name: 'owned', ...ownedBy(operator) });
    await kube.create('ConfigMap', { namespace, name: 'stray' });
    const theirs = await kube.apply(widget('theirs', elsewhere));

    const dryRun = await begin(manifests, ['--dry-run']).exited;
    expect([dryRun.code, dryRun.stdout]).toEqual([
      0,
      expect.stringMatching(
        /Extras.*\n.*\/stray +with Namespace.*\n.*\/theirs +with CustomResourceDefinition.*\n\n/,
      ),
    ]);
    expect(await teardown(manifests, [])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('no terminal'),
    });
    expect(await teardown(manifests)).toMatchObject({
      code: 1,
      result: 'refused',
      stderr: expect.stringContaining('--delete-extras'),
    });
    expect(proxy.seen(/^(?!GET)/)).toEqual([]);

    const stuck = await begin(manifests, ['--yes', '--delete-extras', '--timeout', '3s']).exited;
    expect([stuck.code, stuck.stdout]).toEqual([
      1,
      expect.stringMatching(
        new RegExp(
          `terminating +Widget\\S+ ${elsewhere}/theirs +It waits for the finalizer ${OPERATORS_FINALIZER}`,
        ),
      ),
    ]);
    expect(await remaining()).toHaveLength(manifests.length);

    startOperator();
    expect(await teardown(manifests, ['--yes', '--delete-extras'])).toMatchObject({
      code: 0,
      result: 'done',
    });
    expect([await remaining(), await kube.exists(theirs)]).toEqual([[], false]);
    expect((await cli('why', 'wd/first', '-o', 'json')).json).toMatchObject({
      state: 'deleted',
      summary: expect.stringMatching(
        /deleted by Sexton under the teardown #\d+ of <stdin>, which \S+@\S+ ran/,
      ),
      actor: { username: expect.stringContaining('@') },
    });
    await expectReplay();
  },
);

test.runIf(IS_FULL)(
  'a version that is no longer served is no obstacle, and nothing that cannot be seen is called absent',
  async () => {
    const { teardown, kube, proxy, namespace, owners } = await newTeardownScene(servers);
    const group = `${namespace}.example.com`;
    const versions = (...served) =>
      ['v1beta1', 'v1'].map((name) => ({ name, served: served.includes(name), storage: name === 'v1' }));
    const crd = await kube.define(crdFor(group, versions('v1').reverse()));
    const widget = (version, name) => manifest(`${group}/${version}`, 'Widget', { namespace, name });
    const [settings, hidden] = [
      await kube.create('ConfigMap', { namespace, name: 'settings' }),
      await kube.apply(widget('v1', 'hidden')),
    ];
    await kube.apply(widget('v1', 'old'));
    const failureOf = async (one, token?) => {
      const { code, outcomes } = await teardown([one, settings], ['--yes', '--skip-lists', '*'], token);
      expect([code, outcomes['ConfigMap/settings']]).toEqual([1, 'not-started']);
      return outcomes[`${one.kind}/${one.metadata.name}`];
    };

    expect((await teardown([widget('v1beta1', 'old')])).outcomes).toEqual({ 'Widget/old': 'deleted' });

    const outdated = [
      manifest('policy/v1beta1', 'PodSecurityPolicy', { name: 'restricted' }),
      manifest(`${group}/v1`, 'Gadget', { namespace, name: 'retired' }),
      await kube.create('ConfigMap', { namespace, name: 'beside' }),
    ];
    expect((await teardown(outdated)).outcomes).toEqual({
      'PodSecurityPolicy/restricted': 'already-absent kind-removed',
      'Gadget/retired': 'already-absent crd-gone',
      'ConfigMap/beside': 'deleted',
    });
    expect(await failureOf({ ...hidden, kind: 'Wigdet' })).toBe('failed unknown-kind');

    const { token } = await kube.account(owners, 'reader', [
      { apiGroups: [''], resources: ['configmaps'], verbs: ['get'] },
    ]);
    expect(await failureOf(hidden, token)).toBe('failed forbidden');
    expect(await failureOf(manifest('nowhere.example.com/v1', 'Gadget', { name: 'g' }), token)).toBe(
      'failed unknown-kind',
    );
    expect(await failureOf({ ...hidden, apiVersion: `${group.replace(/m$/, 'n')}/v1` })).toBe(
      'failed unknown-kind',
    );
    expect(await failureOf(manifest('v1', 'ConfigMapp', { name: 'typo' }))).toBe('failed unknown-kind');
    expect(await teardown([settings], ['--yes', '--skip-lists', '*'], token)).toMatchObject({
      code: 1,
      outcomes: { 'ConfigMap/settings': 'failed forbidden' },
    });

    const plain = proxy.on(/^GET \/apis$/, ({ forward }) =>
      forward({ headers: { accept: 'application/json' } }),
    );
    const broken = proxy.on(new RegExp(`^GET /apis/${group}/v1$`), ({ respond }) =>
      respond(503, statusBody(503, 'ServiceUnavailable')),
    );
    expect(await failureOf(hidden)).toBe('failed discovery-failed');
    for (const fault of [plain, broken]) fault.lift();

    await kube.patch(crd, { spec: { versions: crdFor(group, versions()).spec.versions } });
    await expect.poll(async () => (await servers.plane.request('GET', `/apis/${group}`)).status).toBe(404);
    expect(await failureOf(hidden)).toBe('failed not-served');
    expect(await kube.exists(settings)).toBe(true);
  },
);

test('-n is only the default, and objects in many namespaces are looked up with no warning', async () => {
  const { teardown, kube, namespace } = await newTeardownScene(servers);
  await kube.create('ConfigMap', { namespace, name: 'here' });
  const elsewhere = Array.from({ length: 30 }, (_, index) =>
    configMap({ namespace: `n${index}`, name: 'there' }),
  );
  const { code, stderr, items } = await teardown(
    [configMap({ name: 'here' }), ...elsewhere],
    ['--dry-run', '-n', namespace],
  );
  expect([code, stderr, new Set(items.map((item) => item.namespace)).size]).toEqual([
    0,
    expect.not.stringContaining('Warning'),
    31,
  ]);
  expect(items.filter(({ uid }) => uid)).toMatchObject([{ namespace, name: 'here' }]);
});

test("a kept workload keeps its rights, another release's object stays, and the advice removes the rest", async () => {
  const { teardown, begin, kube, namespace, expectReplay } = await newTeardownScene(servers);
  const inSystem = { namespace: 'kube-system', name: namespace };
  const { deployment } = newInstallation(servers.plane);
  deployment.spec.template.spec.serviceAccountName = namespace;
  const input = [
    { ...deployment, metadata: inSystem },
    manifest('v1', 'ServiceAccount', inSystem),
    manifest(
      'rbac.authorization.k8s.io/v1',
      'ClusterRoleBinding',
      { name: namespace },
      {
        subjects: [{ kind: 'ServiceAccount', ...inSystem }],
        roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'view' },
      },
    ),
    configMap({ namespace, name: 'unused' }),
    manifest('v1', 'Secret', { namespace, name: 'adopted' }),
  ];
  for (const each of input) {
    const release = each.kind === 'Secret' ? 'theirs' : 'ours';
    await kube.annotate(await kube.apply(each), {
      'meta.helm.sh/release-name': release,
      'meta.helm.sh/release-namespace': namespace,
    });
  }

  const { code, stdout } = await begin(input).exited;
  expect([code, stdout]).toEqual([0, expect.stringMatching(/Partly removed: 4 kept, 1 deleted/)]);
  expect(stdout).toMatch(/ClusterRoleBinding\S+ \S+ +Deployment.apps kube-system\S+ needs it/);
  expect(stdout).toMatch(/adopted +It belongs to the Helm release \S+theirs/);

  const advice = [...stdout.matchAll(/[Aa]dd (--unprotect|--installation) '?([^'\s]+)/g)].flatMap((match) =>
    match.slice(1),
  );
  const { items } = await teardown(input, ['--yes', ...advice]);
  expect(items.filter(({ outcome }) => outcome === 'deleted')).toHaveLength(4);
  await expectReplay();
});

test('an Ingress goes before its controller, and a workload that is created again keeps its ServiceAccount', async () => {
  const { teardown, kube, proxy, namespace, expectReplay } = await newTeardownScene(servers);
  const { deployment } = newInstallation(servers.plane);
  deployment.metadata.namespace = namespace;
  deployment.spec.template.spec.serviceAccountName = 'robot';
  const account = await kube.create('ServiceAccount', { namespace, name: 'robot' });
  await kube.apply(deployment);
  const ingresses = `/apis/networking.k8s.io/v1/namespaces/${namespace}/ingresses`;
  const ingress = await kube.send('POST', ingresses, {
    metadata: { name: 'web', finalizers: [OPERATORS_FINALIZER] },
    spec: { defaultBackend: { service: { name: 'web', port: { number: 80 } } } },
  });
  // The finalizer goes only once Sexton has looked and seen it there.
  const release = () => kube.send('PATCH', `${ingresses}/web`, { metadata: { finalizers: null } });
  proxy.on(
    /^DELETE .*ingresses/,
    ({ forward }) => {
      proxy.on(/^GET .*ingresses\/web/, (read) => read.forward().then(release), 1);
      return forward();
    },
    1,
  );
  proxy.on(
    /^DELETE .*deployments/,
    ({ forward }) =>
      kube
        .remove(deployment)
        .then(() => kube.apply(deployment))
        .then(() => forward()),
    1,
  );

  const { code, outcomes, items } = await teardown([deployment, account, ingress]);
  expect([code, items.map(({ wave }) => wave)]).toEqual([0, [0, 1, 2]]);
  expect(outcomes).toEqual({
    'Ingress/web': 'deleted',
    'Deployment/operator': 'replaced new-uid',
    'ServiceAccount/robot': 'kept needed',
  });
  await expectReplay();
});

test.runIf(IS_FULL)(
  'an operator stays for an object with its finalizer, and goes only with consent',
  async () => {
    const { teardown, kube, namespace: elsewhere, expectReplay } = await newTeardownScene(servers);
    const { manifests, crd, widget, install, startOperator, remaining } = newInstallation(servers.plane);
    await install();
    startOperator();
    await kube.annotate(crd, { 'helm.sh/resource-policy': 'keep' });
    const [theirs] = await inParallel(2, (index) => kube.apply(widget(`theirs-${index}`, elsewhere)));

    expect(await teardown(manifests)).toMatchObject({
      code: 0,
      outcomes: { 'Widget/first': 'deleted', 'Deployment/operator': 'kept needed' },
      leftWithFinalizers: [{ name: 'theirs-0', stranded: false }, { name: 'theirs-1' }],
      stderr: expect.stringContaining('--strand-finalizers'),
    });
    await kube.remove(theirs);
    await expect.poll(() => kube.exists(theirs)).toBe(false);

    expect(await teardown(manifests, ['--yes', '--strand-finalizers'])).toMatchObject({
      code: 0,
      leftWithFinalizers: [{ name: 'theirs-1', stranded: true }],
    });
    expect(await remaining()).toEqual(['CustomResourceDefinition']);
    await expectReplay();
  },
);

test.each(IS_FULL ? ['DELETE', 'UPDATE'] : ['DELETE'])(
  'a fail-closed %s webhook whose server is down does not stop it',
  async (operation) => {
    const { teardown, kube, expectReplay } = await newTeardownScene(servers);
    const { namespace, group, manifests, install, startOperator, remaining } = newInstallation(servers.plane);
    const made = await install();
    const [configuration, widget] = ['ValidatingWebhookConfiguration', 'Widget'].map((kind) =>
      made.find((each) => each.kind === kind),
    );
    const webhook = {
      name: `guard.${group}`,
      clientConfig:
        operation === 'DELETE'
          ? { url: `https://127.0.0.1:${await freePort()}` }
          : { service: { namespace, name: 'gone' } },
      rules: [{ operations: [operation], apiGroups: [group], apiVersions: ['*'], resources: ['widgets'] }],
      sideEffects: 'None',
      admissionReviewVersions: ['v1'],
    };
    await kube.patch(configuration, { webhooks: [webhook] });
    const sendDryRun = () =>
      servers.plane.request(
        operation === 'DELETE' ? 'DELETE' : 'PUT',
        `${pathOf(widget)}?dryRun=All`,
        operation === 'DELETE' ? undefined : widget,
      );
    await expect.poll(async () => (await sendDryRun()).status).toBe(500);
    startOperator();

    const { code, items } = await teardown(manifests.filter(({ kind }) => kind !== 'Namespace'));
    expect([code, await remaining()]).toEqual([0, ['Namespace']]);
    expect(items.find(({ kind }) => kind === configuration.kind)).toMatchObject({
      outcome: 'deleted',
      reason: 'dead-webhook',
      wave: 0,
    });
    await expectReplay();
  },
);

test('a successor, a keep mark and a protected object all survive, and so does the Namespace around them', async () => {
  const { teardown, kube, proxy, cli, namespace, owners, expectReplay } = await newTeardownScene(servers);
  const input = [
    ...[namespace, owners].map((name) => manifest('v1', 'Namespace', { name })),
    configMap({ namespace, name: 'replaced' }),
    configMap({ namespace: owners, name: 'marked-late' }),
    configMap({
      namespace: 'default',
      name: `${namespace}-marked`,
      annotations: { 'helm.sh/resource-policy': 'keep' },
    }),
    configMap({ namespace: 'kube-system', name: namespace }),
  ];
  const made = await inParallel(4, (index) => kube.apply(input[index + 2]));
  proxy.on(
    /^DELETE .*replaced$/,
    ({ forward }) =>
      kube
        .remove(made[0])
        .then(() => kube.apply(input[2]))
        .then(() => forward()),
    1,
  );
  proxy.on(
    /^DELETE .*marked-late$/,
    ({ forward }) => kube.annotate(made[1], { 'sexton.dev/keep': 'true' }).then(() => forward()),
    1,
  );

  expect(await teardown(input, ['--yes', '--delete-extras'])).toMatchObject({
    code: 1,
    outcomes: {
      'ConfigMap/replaced': 'replaced new-uid',
      'ConfigMap/marked-late': 'kept keep',
      [`ConfigMap/${namespace}-marked`]: 'kept keep',
      [`ConfigMap/${namespace}`]: 'kept protected',
      [`Namespace/${namespace}`]: 'held takes-unplanned',
      [`Namespace/${owners}`]: 'kept takes-protected',
    },
  });
  await cli('pause');
  expect(await teardown(input)).toMatchObject({ code: 1, result: 'paused' });
  expect(proxy.seen(/^DELETE/)).toHaveLength(2);
  expect(
    (
      await Promise.all(input.map(({ kind, metadata }) => kube.find(kind, metadata.namespace, metadata.name)))
    ).filter((each) => each && !each.metadata.deletionTimestamp),
  ).toHaveLength(6);
  await expectReplay();
});

test.runIf(IS_FULL).each(SET_UPS)(
  "on the %s set-up it shares a running Sexton's store, whose workers leave an abandoned plan alone",
  async (setUp) => {
    const { start, teardown, begin, kube, proxy, until, why, ask, deletes, namespace, ...scene } =
      await newTeardownScene(servers, setUp);
    await start();
    const needs = (...names) => ({
      'config.kubernetes.io/depends-on': names
        .map((name) => `/namespaces/${namespace}/ConfigMap/${name}`)
        .join(', '),
    });
    const input = [
      configMap({ namespace, name: 'last' }),
      configMap({ namespace, name: 'reborn' }),
      configMap({ namespace, name: 'second', annotations: needs('last') }),
      configMap({ namespace, name: 'first', annotations: needs('second', 'reborn') }),
    ];
    const [last, reborn, second, first] = await inParallel(4, (index) => kube.apply(input[index]));

    const killed = begin(input);
    proxy.on(/^DELETE/, ({ swallow }) => swallow().then(() => killed.stop('SIGKILL')), 1);
    await killed.exited;
    // The workers are at work, and have had their chance.
    const trigger = await scene.trigger();
    const orphan = await scene.downstream('orphan', trigger);
    await kube.remove(trigger);
    await until(orphan, { state: 'deleted' });
    expect([deletes(), (await why(second)).summary]).toEqual([
      ['first', 'orphan'],
      expect.stringContaining('No worker will delete it'),
    ]);

    await kube.remove(reborn);
    const successor = await kube.apply(input[1]);
    const interrupted = begin(input);
    proxy.on(/^DELETE/, ({ forward }) => forward(void interrupted.signal('SIGINT')), 1);
    expect(await interrupted.exited).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('Interrupted'),
    });

    expect(await teardown(input)).toMatchObject({
      code: 0,
      resumes: expect.any(Number),
      outcomes: { 'ConfigMap/reborn': 'replaced new-uid' },
    });
    expect([deletes(), await kube.exists(successor)]).toEqual([['first', 'orphan', 'second', 'last'], true]);
    await until(first, { state: 'presumed-deleted', teardown: { result: 'resumed' } });
    await until(last, { state: 'deleted', reason: 'teardown', rule: null });
    expect((await ask('status')).problems).toEqual([]);
  },
);
